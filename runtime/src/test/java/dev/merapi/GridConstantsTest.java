package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Parallel;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Kernels that are compiled for the values of their arguments, and plans that work out shapes. */
class GridConstantsTest {
  private static void mix(Grid g, int[] in, int[] out, int count, long weights, boolean stops) {
    int n = g.constant(count);
    int[] shared = g.sharedInts(n + g.localSizeX());
    int[] window = new int[80];
    for (int i = 0; i < n; i++) {
      window[i % window.length] += in[g.x() + i];
    }
    int sum = 0;
    search:
    for (long rest = g.constant(weights); rest != 0; rest >>>= 16) {
      for (int i = 0; i < Math.min(n, 5); i++) {
        if (g.constant(stops) && window[i] % 5 == 0) continue search;
        if (i == 3 && rest < 0x10000) break search;
        sum = sum * (short) rest + window[i];
      }
    }
    shared[n + g.localX()] = sum;
    g.barrier();
    out[g.x()] = shared[shared.length - 1 - g.localX()];
  }

  private static int[] mixed(Device device, int count, long weights, boolean stops) {
    int[] in = new Random(count).ints(208).toArray();
    int[] out = new int[8];
    Grid grid = Grid.groups(2).localSize(4);
    device.run(Call.of(GridConstantsTest::mix, grid, in, out, count, weights, stops));
    return out;
  }

  @Test
  void eachLaunchGetsTheCodeForItsOwnValues() {
    for (int count : new int[] {6, 0, 200, 6}) {
      for (long weights : new long[] {0x8003_0005_8007_0009L, 0x8007_0009L}) {
        boolean stops = weights > 0;
        assertThat(mixed(Gpu.device(), count, weights, stops))
            .isEqualTo(mixed(Gpu.jvm(), count, weights, stops));
      }
    }
  }

  @Test
  void anUnrolledLoopStillFaults() {
    assertThatThrownBy(
            () ->
                Gpu.launch(
                    (Grid g, int[] data, Integer count) -> {
                      for (int i = 0; i < g.constant(count); i++) data[i] = i;
                    },
                    Grid.of(1),
                    new int[3],
                    4))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 3 out of bounds for length 3");
  }

  private static void differs(Grid g, int[] data) {
    data[g.x()] = g.constant(g.x());
  }

  @Test
  void aValueThatTheHostCannotKnowIsRefused() {
    assertThat(Oracle.refusal(Call.of(GridConstantsTest::differs, Grid.of(4), new int[4])))
        .contains(Diagnostic.SHARED_LENGTH.code());
  }

  private static void leastDivisors(int[] out, int from, int step) {
    for (int round = 0; round < 24; round++) {
      int n = from + round * step;
      int divisor = 2;
      while (n % divisor != 0) divisor++;
      for (@Parallel int i = 0; i < out.length; i++) out[i] = out[i] * 31 + divisor;
    }
  }

  @Test
  void aPlanRemembersTheAnswersOfItsSearchesByTheirInputs() {
    for (int step : new int[] {0, 2, 1, 0}) {
      Oracle.check(Call.of(GridConstantsTest::leastDivisors, new int[3], 77, step));
    }
  }
}
