package dev.merapi.internal.launch;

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

  @TempDir Path folder;

  private Tuning tuning() {
    return new Tuning(new DiskCache(folder.resolve("cache"), 1 << 20), "kernel");
  }

  private static Set<Integer> launch(Tuning tuning, int times, IntToLongFunction milliseconds) {
    Set<Integer> tried = new HashSet<>();
    for (int i = 0; i < times; i++) {
      int candidate = tuning.nextCandidate();
      tried.add(candidate);
      tuning.report(candidate, 1000, milliseconds.applyAsLong(candidate) * MILLISECOND);
    }
    return tried;
  }

  @Test
  void aKernelThatIsNotHotKeepsTheCostModelsChoice() {
    assertThat(launch(tuning(), 1000, candidate -> 1)).containsExactly(0);
  }

  @Test
  void theFastestCandidateWinsAndIsRemembered() {
    Tuning first = tuning();
    assertThat(launch(first, 200, candidate -> candidate == 2 ? 50 : 100)).hasSize(5);
    assertThat(launch(first, 10, candidate -> 1)).containsExactly(2);
    Tuning later = tuning();
    launch(later, 2, candidate -> 1);
    assertThat(later.choice()).isEqualTo(2);
  }

  @Test
  void aGainWithinTheNoiseChangesNothing() {
    Tuning tuning = tuning();
    launch(tuning, 200, candidate -> candidate == 2 ? 98 : 100);
    assertThat(tuning.nextCandidate()).isZero();
  }
}
