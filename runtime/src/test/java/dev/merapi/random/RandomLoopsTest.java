package dev.merapi.random;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A fixed slice of the comparison. {@link RandomLoops} runs more. */
class RandomLoopsTest {
  @Test
  void loopsOverSharedElementsAgreeWithTheJvm() throws ReflectiveOperationException {
    assertThat(RandomLoops.run(OverlappingLoops::new, 0, 10)).isEmpty();
  }

  @Test
  void reductionsOfNaNAndSignedZerosAgreeWithTheJvm() throws ReflectiveOperationException {
    assertThat(RandomLoops.run(SpecialExtremes::new, 0, 10)).isEmpty();
  }
}
