package dev.merapi.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.internal.cache.DiskCache;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningTest {
  private static final long MILLISECOND = 1_000_000;
  private static final int SITE = 9;

  @TempDir Path folder;

  private Tuning tuning() {
    return new Tuning(new DiskCache(folder.resolve("cache"), 1 << 20), "kernel");
  }

  /** Launches a kernel whose cost model picks schedule 0, and gives the schedules that ran. */
  private static Set<Integer> launch(
      Tuning tuning, int times, int rivals, IntToLongFunction milliseconds) {
    Set<Integer> tried = new HashSet<>();
    for (int i = 0; i < times; i++) {
      int trial = tuning.nextTrial();
      int schedule = tuning.pick(trial, SITE, 0, rivals);
      tried.add(schedule);
      tuning.report(trial, 1000, milliseconds.applyAsLong(schedule) * MILLISECOND);
    }
    return tried;
  }

  @Test
  void aKernelThatIsNotHotKeepsTheCostModelsChoice() {
    assertThat(launch(tuning(), 1000, 0b111, schedule -> 1)).containsExactly(0);
  }

  @Test
  void theFastestRivalWinsAndIsRemembered() {
    Tuning first = tuning();
    assertThat(
            launch(first, 200, 0b10111, schedule -> schedule == 0 ? 100 : schedule == 2 ? 50 : 70))
        .containsExactlyInAnyOrder(0, 1, 2, 4);
    assertThat(launch(first, 10, 0b10111, schedule -> 1)).containsExactly(2);

    Tuning later = tuning();
    launch(later, 2, 0b10111, schedule -> 1);
    assertThat(later.pick(Tuning.NO_TRIAL, SITE, 0, 0b10111)).isEqualTo(2);
    assertThat(later.pick(Tuning.NO_TRIAL, SITE, 0, 0b00011)).as("without the best").isEqualTo(1);
    assertThat(later.pick(Tuning.NO_TRIAL, SITE + 1, 0, 0b10111)).as("elsewhere").isZero();
  }

  @Test
  void aChoiceThatShapesAReductionIsNeverSwapped() {
    assertThat(launch(tuning(), 200, 0b110, schedule -> schedule == 0 ? 100 : 1))
        .containsExactly(0);
  }

  @Test
  void aGainWithinTheNoiseChangesNothing() {
    Tuning tuning = tuning();
    launch(tuning, 200, 0b111, schedule -> schedule == 2 ? 98 : 100);
    assertThat(launch(tuning, 10, 0b111, schedule -> 1)).containsExactly(0);
  }
}
