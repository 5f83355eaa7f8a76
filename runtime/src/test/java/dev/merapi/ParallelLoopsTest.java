package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParallelLoopsTest {
  private static final int MAX = Integer.MAX_VALUE;

  static long upward(int start, int end, int step) {
    @Reduce long visits = 0;
    for (@Parallel int i = start; i < end; i += step) {
      visits += (long) i * i + 1;
    }
    return visits;
  }

  static long downward(long start, long end, long step) {
    @Reduce long visits = 0;
    @Parallel long i;
    for (i = start; end <= i; i -= step) {
      visits += i * i + 1;
    }
    return visits * 31 + i;
  }

  static long oddTests(int n, long bound) {
    @Reduce long visits = 0;
    for (@Parallel int i = 0; i + 3 < n; i += 4) {
      visits += i + 1;
    }
    for (@Parallel int i = 1; i * 3 <= n; i++) {
      visits += i * 1000L;
    }
    for (@Parallel int i = n; i != -2; i--) {
      visits ^= i;
    }
    for (@Parallel int i = -3; i < Math.sqrt(n); i++) {
      visits += 1L << 20;
    }
    for (@Parallel int i = 30; i > n / -8.0; i--) {
      visits += 1L << 30;
    }
    for (@Parallel int i = 0; i < bound; i++) {
      visits += 1L << 40;
    }
    return visits;
  }

  @Test
  void countersTakeAnyBoundsAndStep() {
    int[][] cases = {
      {0, 10, 3}, {-7, 7, 7}, {5, 5, 0}, {9, 2, -1}, {MAX - 3, MAX, 1}, {-MAX, 1 << 30, 1 << 29}
    };
    for (int[] each : cases) {
      Oracle.check(Call.of(ParallelLoopsTest::upward, each[0], each[1], each[2]));
      Oracle.check(
          Call.of(
              ParallelLoopsTest::downward,
              (long) each[1] << 8,
              (long) each[0] << 8,
              Math.max(each[2], 1) * 128L));
    }
    for (int n : new int[] {-2, 0, 3, 4, 100}) {
      Oracle.check(Call.of(ParallelLoopsTest::oddTests, n, n * 2L));
    }
  }

  @Test
  void aCounterThatWouldNeverArriveIsRefusedAtLaunch() {
    for (Call<?> call :
        List.of(
            Call.of(ParallelLoopsTest::upward, 0, 10, 0),
            Call.of(ParallelLoopsTest::upward, 0, 10, -1),
            Call.of(ParallelLoopsTest::upward, MAX - 3, MAX, 2),
            Call.of(ParallelLoopsTest::downward, 0L, Long.MIN_VALUE, 1L << 62),
            Call.of(ParallelLoopsTest::oddTests, -3, 0L))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Gpu.device().run(call))
          .withMessageContaining("never reach");
    }
  }

  static void overLocalArray(int[] out, int n) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int[] squares = new int[40];
      for (@Parallel int j = 0; j < n; j++) {
        squares[j] = j * j + i;
      }
      out[i] = squares[i % 40];
    }
  }

  @Test
  void aLoopOverALocalArrayStaysWithItsInvocation() {
    Oracle.check(Call.of(ParallelLoopsTest::overLocalArray, new int[100], 33));
  }

  static void alwaysFaults(int[] x) {
    int zero = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = i / zero;
    }
  }

  @Test
  void aLoopThatIsSureToFaultThrowsOnlyIfItRuns() {
    Oracle.check(Call.of(ParallelLoopsTest::alwaysFaults, new int[0]));
    Oracle.checkThrows(Call.of(ParallelLoopsTest::alwaysFaults, new int[9]));
  }

  static int copyTiles(int[] from, int[] to, int width) {
    @Reduce int count = 0;
    for (@Parallel int tile = 0; tile < from.length && tile < to.length; tile += width) {
      for (@Parallel int i = tile; i < tile + width && i < from.length && i + 1 <= to.length; i++) {
        to[i] = from[i] + tile;
        count++;
      }
    }
    return count;
  }

  static void breakAtABound(int[] to, int bound) {
    for (@Parallel int i = 0; i < to.length; i++) {
      if (i >= bound) {
        break;
      }
      to[i] = i;
    }
  }

  static int returnAtABound(int[] to, int bound) {
    @Reduce int sum = 0;
    for (@Parallel int i = to.length - 1; i >= 0; i--) {
      if (i < bound) {
        return sum + i;
      }
      sum += to[i]++;
    }
    return -sum - 100;
  }

  static void breakAfterAStore(int[] to, int bound) {
    for (@Parallel int i = 0; i < to.length; i++) {
      to[i] = i;
      if (i >= bound) {
        break;
      }
    }
  }

  @Test
  void aTestMayHaveSeveralBounds() {
    Oracle.check(Call.of(ParallelLoopsTest::copyTiles, new int[50], new int[37], 8));
    Oracle.check(Call.of(ParallelLoopsTest::copyTiles, new int[37], new int[50], 8));
    Oracle.check(Call.of(ParallelLoopsTest::copyTiles, new int[0], null, 8));
    Oracle.checkThrows(Call.of(ParallelLoopsTest::copyTiles, new int[1], null, 8));
    for (int bound : new int[] {-1, 0, 3, 9, 20}) {
      Oracle.check(Call.of(ParallelLoopsTest::breakAtABound, new int[9], bound));
      Oracle.check(Call.of(ParallelLoopsTest::returnAtABound, new int[9], bound));
    }
    assertThat(Oracle.refusal(Call.of(ParallelLoopsTest::breakAfterAStore, new int[9], 3)))
        .contains(Diagnostic.PARALLEL_EXIT.code());
  }

  static int quotients(int[] x) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      try {
        sum += 100 / x[i] + 100 / (x[i] - 1);
      } catch (ArithmeticException e) {
        throw new IllegalStateException("at " + i, e);
      }
    }
    return sum;
  }

  @Test
  void aHandlerInsideTheLoopMayThrow() {
    Oracle.check(Call.of(ParallelLoopsTest::quotients, new int[] {2, 3, 7}));
    Oracle.checkThrows(Call.of(ParallelLoopsTest::quotients, new int[] {2, 1, 7}));
  }
}
