package dev.merapi.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.Gpu;
import org.junit.jupiter.api.Test;

/**
 * A fixed slice of the comparison. {@link RandomPrograms} runs more, and shrinks a failing seed.
 */
class RandomProgramsTest {
  @Test
  void theInterpreterAgreesWithTheJvm() throws ReflectiveOperationException {
    assertThat(RandomPrograms.run(1000, 30, null)).isEmpty();
  }

  @Test
  void theDeviceAgreesWithTheJvm() throws ReflectiveOperationException {
    assertThat(RandomPrograms.run(0, 8, Gpu.device())).isEmpty();
  }
}
