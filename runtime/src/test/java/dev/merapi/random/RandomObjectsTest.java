package dev.merapi.random;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A fixed slice of the comparison. {@link RandomObjects} runs more, and shrinks a failing seed. */
class RandomObjectsTest {
  @Test
  void theDeviceAgreesWithTheJvm() throws ReflectiveOperationException {
    RandomObjects.Tally tally = RandomObjects.run(0, 10);
    assertThat(tally.mismatches).isEmpty();
    assertThat(tally.agreed).isGreaterThan(tally.refused);
  }
}
