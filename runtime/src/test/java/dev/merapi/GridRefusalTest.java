package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntMatrix;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.Diagnostic;
import org.junit.jupiter.api.Test;

/** Grid kernels that would hang, or whose meaning is unclear. */
class GridRefusalTest {
  private static void assertRefused(Diagnostic expected, VoidKernel.Of2<Grid, int[]> kernel) {
    assertThat(Oracle.refusal(Call.of(kernel, Grid.groups(1), new int[128])))
        .contains(expected.code())
        .startsWith("GridRefusalTest.java:");
  }

  @Test
  void aBarrierUnderAConditionThatDiffers() {
    assertRefused(
        Diagnostic.DIVERGENT_BARRIER,
        (g, data) -> {
          if (g.localX() < 5) g.barrier();
        });
  }

  static final class Counter {
    int count;

    void add(Grid g) {
      count += g.x();
    }
  }

  @Test
  void anObjectThatAllInvocationsChange() {
    assertThat(Oracle.refusal(Call.of(() -> Gpu.launch(new Counter()::add, Grid.of(8)))))
        .contains(Diagnostic.GRID_WRITES_OBJECT.code());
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
  void aSharedArrayWhoseLengthIsKnownOnlyOnTheDevice() {
    assertRefused(Diagnostic.SHARED_LENGTH, (g, data) -> data[0] = g.sharedInts(g.groupX() + 1)[0]);
  }

  @Test
  void aSharedArrayThatOnlySomeMake() {
    assertRefused(
        Diagnostic.DIVERGENT_SHARED_ARRAY,
        (g, data) -> {
          if (g.localX() > 0) data[0] = g.sharedInts(4)[data[1]];
        });
  }

  @Test
  void aSharedArrayThatOutlivesItsIteration() {
    assertRefused(
        Diagnostic.SHARED_ARRAY_KEPT,
        (g, data) -> {
          int[] previous = g.sharedInts(4);
          for (int i = 0; i < data.length; i++) {
            int[] next = g.sharedInts(4);
            next[0] = previous[0] + 1;
            previous = next;
          }
          data[0] = previous[0];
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
  void aMatrixThatOnlySomeLanesWorkOn() {
    assumeTrue(Gpu.device().subgroupSize() > 1, "one lane cannot diverge");
    assertRefused(
        Diagnostic.DIVERGENT_MATRIX,
        (g, data) -> {
          IntMatrix sum = g.subgroup().intMatrix(g.subgroup().matrixShape(MatrixShape.Input.BYTE));
          if (data[g.x()] > 0) sum.store(data, 0, 16, Layout.ROW_MAJOR);
        });
  }

  @Test
  void aShapeThatIsNoConstant() {
    assertRefused(
        Diagnostic.GRID_CONSTANT,
        (g, data) ->
            g.subgroup().intMatrix(new MatrixShape(MatrixShape.Input.BYTE, data.length, 8, 8)));
  }

  @Test
  void aSubgroupOperationThatMayBeInsideOrAfterALoop() {
    assumeTrue(Gpu.device().subgroupSize() > 1, "one lane cannot diverge");
    assertRefused(
        Diagnostic.UNCLEAR_REJOINING,
        (g, data) -> {
          while (true) {
            if (--data[g.x()] < 0) {
              data[g.x()] = g.subgroup().reduce(Op.ADD, 1);
              return;
            }
          }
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

  @Kernel(localSize = 0)
  static void empty(Grid g, int[] data) {
    data[g.x()] = 1;
  }

  @Test
  void aGroupOfNoInvocations() {
    assertRefused(Diagnostic.GRID_SIGNATURE, GridRefusalTest::empty);
  }

  @Test
  void anIdOfAGridThatIsNotRunning() {
    int[] data = new int[4];
    assertThat(Oracle.refusal(Call.forEach(4, i -> data[i] = Grid.of(4).x())))
        .contains(Diagnostic.OUTSIDE_GRID.code());
  }

  static void histogram(Grid grid, @Reduce int[] bins) {
    bins[grid.x() & 7]++;
  }

  @Test
  void aReduceArrayNeedsAtomics() {
    assertThat(Oracle.refusal(Call.of(GridRefusalTest::histogram, Grid.of(64), new int[8])))
        .contains("MERAPI071");
  }
}
