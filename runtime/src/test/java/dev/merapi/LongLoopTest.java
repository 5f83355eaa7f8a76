package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Loops that run in strips, and loops that have to be stopped. */
class LongLoopTest {
  @AfterEach
  void forgetTimeout() {
    System.clearProperty("merapi.timeout");
  }

  static void strides(int[] from, int[] to, long[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      long hash = 0;
      for (int k = from[i]; k < to[i]; k++) {
        hash = hash * 31 + k;
      }
      for (int k = to[i]; k >= from[i] + 7; k -= 7) {
        hash = hash * 31 + k;
      }
      for (long k = from[i]; k <= to[i]; k += 1000) {
        if (k == 15_000) {
          break;
        }
        hash = hash * 31 + k;
      }
      out[i] = hash;
    }
  }

  @Test
  void stripsKeepEveryTrip() {
    int[] from = {0, 5, 0, -20_000, Integer.MAX_VALUE - 20_000, Integer.MIN_VALUE, 9};
    int[] to = {0, 6, 40_000, 20_001, Integer.MAX_VALUE, Integer.MIN_VALUE + 30_000, -9};
    Oracle.check(Call.of(LongLoopTest::strides, from, to, new long[from.length]));
  }

  static void wraps(int start, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      for (int k = start + i; k <= Integer.MAX_VALUE - 1; k += 3) {
        out[i] = out[i] * 31 + k;
        if (k < 0 && k > Integer.MIN_VALUE + 20) {
          break;
        }
      }
    }
  }

  @Test
  void aCounterThatOverflowsGoesOn() {
    Oracle.check(Call.of(LongLoopTest::wraps, Integer.MAX_VALUE - 20, new int[3]));
  }

  static void collatz(int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int steps = 0;
      for (int x = i + 1; x != 1; x = (x & 1) == 0 ? x >> 1 : 3 * x + 1) {
        steps += x & 7;
      }
      out[i] = steps;
    }
  }

  @Test
  void aTightLoopWithNoCounterEndsOnAnyTrip() {
    Oracle.check(Call.of(LongLoopTest::collatz, new int[100]));
  }

  static void swaps(int[] trips, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      boolean p = true;
      boolean q = false;
      boolean late = false;
      float x = 1;
      float y = 2;
      float z = i;
      for (int outer = 0; outer < trips[i]; outer++) {
        late = p;
        for (int inner = 0; inner < outer; inner++) {
          boolean flag = p;
          p = q;
          q = flag;
        }
        float first = x;
        x = y;
        y = z;
        z = first;
        if (outer % 3 == 0) {
          boolean flag = p;
          p = q;
          q = flag;
        }
      }
      out[i] = (p ? x : y) + (late ? 4 * z : 0);
    }
  }

  @Test
  void carriedValuesChangePlacesAtOnce() {
    Oracle.check(Call.of(LongLoopTest::swaps, new int[] {0, 1, 2, 3, 4, 5, 6, 7}, new float[8]));
  }

  static void horner(int trips, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int s = 1;
      for (int k = 0; k < trips; k++) {
        s = s * 31 + k;
      }
      out[i] = s;
    }
  }

  @Test
  void aLoopIsNeverCutShortInSilence() {
    int[] out = new int[1];
    try {
      Gpu.launch(LongLoopTest::horner, 100_000, out);
      assertThat(out).containsExactly(1226182481);
    } catch (GpuException capped) {
      assertThat(capped).hasMessageContaining("65,535");
    }
    Oracle.check(Call.of(LongLoopTest::horner, 60_000, out));
  }

  static void spins(int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int x = out[i];
      while (x != 1) {
        x = x * 6 + 2;
      }
      out[i] = x;
    }
  }

  static void nests(int n, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int x = 0;
      for (long a = 0; a < Long.MAX_VALUE; a++) {
        for (int b = 0; b < n; b++) {
          x = x * 31 + b;
        }
      }
      out[i] = x;
    }
  }

  @Kernel(localSize = 32)
  static void waits(Grid g, int[] out) {
    int[] shared = g.sharedInts(32);
    for (long round = 0; round < Long.MAX_VALUE; round++) {
      shared[g.localX()] += g.x();
      g.barrier();
    }
    out[g.x()] = shared[0];
  }

  /** Where the driver caps loops that ends them first, with the same kind of exception. */
  @Test
  void endlessKernelsStop() {
    assumeTrue(Gpu.device().kind() == Device.Kind.SOFTWARE, "a mistake here could hang a real GPU");
    int[] out = new int[1 << 12];
    System.setProperty("merapi.timeout", "0.1");
    for (Call<?> call :
        List.of(
            Call.of(LongLoopTest::spins, out),
            Call.of(LongLoopTest::nests, 1000, out),
            Call.of(LongLoopTest::waits, Grid.of(out.length), out))) {
      assertThatExceptionOfType(GpuException.class).isThrownBy(() -> Gpu.device().run(call));
    }
    forgetTimeout();
    Oracle.check(Call.of(LongLoopTest::horner, 10, out));
  }
}
