package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Grid;
import dev.merapi.translator.diagnostics.Diagnostic;
import org.junit.jupiter.api.Test;

/** Grid kernels that would hang or go wrong in ways that are less plain to see. */
class GridRefusalTest {
  private static void assertRefused(Diagnostic expected, VoidKernel.Of2<Grid, int[]> kernel) {
    assertThat(Oracle.refusal(Call.of(kernel, Grid.groups(1), new int[128])))
        .contains(expected.code())
        .startsWith("GridRefusalTest.java:");
  }

  @Test
  void aBarrierAfterSomeHaveReturned() {
    assertRefused(
        Diagnostic.DIVERGENT_BARRIER,
        (g, data) -> {
          if (data[g.x()] < 0) return;
          g.barrier();
        });
  }

  @Test
  void aBarrierInALoopThatSomeLeaveEarly() {
    assertRefused(
        Diagnostic.DIVERGENT_BARRIER,
        (g, data) -> {
          for (int i = 0; i < data.length; i++) {
            g.barrier();
            if (i == g.localX()) break;
          }
        });
  }

  @Test
  void aBarrierThatDependsOnAValueFromADivergentLoop() {
    assertRefused(
        Diagnostic.DIVERGENT_BARRIER,
        (g, data) -> {
          int steps = 0;
          while (steps * steps < g.localX()) steps++;
          if (steps > 2) g.barrier();
        });
  }

  @Test
  void aBarrierThatOnlySomeSubgroupsReach() {
    assertRefused(
        Diagnostic.DIVERGENT_BARRIER,
        (g, data) -> {
          if (g.subgroup().any(data[g.x()] > 0)) g.barrier();
        });
  }

  @Test
  void aSharedArrayThatSomeIterationsKeep() {
    assertRefused(
        Diagnostic.SHARED_ARRAY_KEPT,
        (g, data) -> {
          int[][] rows = new int[3][];
          for (int i = 0; i < data.length; i++) {
            rows[i] = g.sharedInts(4);
          }
          data[0] = rows[0][0]++ + rows[1][0];
        });
  }

  @Test
  void aLaunchFromDeviceCode() {
    assertRefused(
        Diagnostic.NESTED_GRID,
        (g, data) ->
            Gpu.launch(
                (Grid inner) -> {
                  data[inner.x()] = 1;
                },
                Grid.of(1)));
  }
}
