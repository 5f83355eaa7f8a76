package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Ballot;
import dev.merapi.kernel.Factor;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntMatrix;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Subgroup;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Grid kernels on the JVM device, which the other tests take as their oracle, against known
 * answers.
 */
class JvmGridTest {
  @Kernel(localSize = 16)
  static void blockSums(Grid g, int[] in, int[] out) {
    int[] partial = g.sharedInts(1);
    Subgroup s = g.subgroup();
    int sum = s.reduce(Op.ADD, in[g.x()]);
    if (s.elect()) Atomic.add(partial, 0, sum);
    g.barrier();
    if (g.localX() == 0) out[g.groupX()] = partial[0];
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 16, 128})
  void groupsShareArraysAtAnySubgroupSize(int size) {
    int[] out = new int[3];
    Gpu.jvm(size)
        .run(
            Call.of(JvmGridTest::blockSums, Grid.groups(3), IntStream.range(0, 48).toArray(), out));
    assertThat(out).containsExactly(120, 376, 632);
  }

  @Test
  void aFaultBeforeABarrierThrows() {
    assertThatThrownBy(
            () ->
                Gpu.jvm(4)
                    .run(Call.of(JvmGridTest::blockSums, Grid.groups(3), new int[47], new int[3])))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void barriersNeedWholeGroups() {
    assertThatThrownBy(
            () ->
                Gpu.jvm()
                    .run(Call.of(JvmGridTest::blockSums, Grid.of(17), new int[17], new int[2])))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private static int active(Subgroup s) {
    return s.ballot(true).word(0);
  }

  @Kernel(localSize = 4)
  static void diverge(Grid g, int[] out) {
    Subgroup s = g.subgroup();
    int seen = 0;
    for (int round = 0; round < 2; round++) {
      if ((s.lane() >> round & 1) == 0) seen = seen << 4 | active(s);
    }
    for (int round = 0; round < s.lane(); round++) {
      seen = seen << 4 | active(s);
    }
    out[g.x()] = seen << 4 | active(s);
  }

  @Test
  void lanesMeetOnlyInTheSameIterationAndRejoinAfterwards() {
    int[] out = new int[4];
    Gpu.jvm(4).run(Call.of(JvmGridTest::diverge, Grid.of(4), out));
    assertThat(out).containsExactly(0x53f, 0x3ef, 0x5ecf, 0xec8f);
  }

  @Kernel(localSize = 4)
  static void scans(Grid g, int[][] out) {
    Subgroup s = g.subgroup();
    int v = s.lane() + 1;
    Ballot odd = s.ballot(v % 2 == 1);
    out[g.x()] =
        new int[] {
          s.inclusiveScan(Op.MUL, v),
          s.exclusiveScan(Op.MIN, v),
          s.clusteredReduce(Op.ADD, v, 2),
          s.shuffleUp(v, 1),
          s.shuffleDown(v, 1),
          s.rotate(v, 1),
          s.quadSwap(v, 2),
          odd.countBelow(),
          odd.last()
        };
  }

  @Test
  void scansShufflesAndBallots() {
    int[][] out = new int[4][];
    Gpu.jvm(4).run(Call.of(JvmGridTest::scans, Grid.of(4), out));
    assertThat(out[0]).containsExactly(1, Integer.MAX_VALUE, 3, 1, 2, 2, 4, 0, 2);
    assertThat(out[3]).containsExactly(24, 1, 7, 3, 4, 1, 1, 2, 2);
  }

  @Kernel(localSize = {2, 2})
  static void visit(Grid g, int[] visits) {
    visits[(g.z() * g.sizeY() + g.y()) * g.sizeX() + g.x()]++;
  }

  @Test
  void anExactGridVisitsEachPointOnce() {
    int[] visits = new int[30];
    Gpu.jvm().run(Call.of(() -> Gpu.launch(JvmGridTest::visit, Grid.of(5, 3, 2), visits)));
    assertThat(visits).containsOnly(1);
  }

  @Kernel
  static void product(Grid g, byte[] a, byte[] b, int[] c) {
    MatrixShape shape = new MatrixShape(MatrixShape.Input.BYTE, 8, 8, 16);
    Factor left = g.subgroup().leftMatrix(shape);
    Factor right = g.subgroup().rightMatrix(shape);
    IntMatrix sum = g.subgroup().intMatrix(shape);
    left.load(a, 0, 16, Layout.ROW_MAJOR);
    right.load(b, 0, 16, Layout.COLUMN_MAJOR);
    sum.fill(7);
    sum.multiplyAdd(left, right);
    sum.store(c, 0, 8, Layout.ROW_MAJOR);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 32, 128})
  void matricesMultiplyAtAnySubgroupSize(int size) {
    byte[] a = new byte[128];
    byte[] b = new byte[128];
    new Random(1).nextBytes(a);
    new Random(2).nextBytes(b);
    int[] c = new int[64];
    Gpu.jvm(size).run(Call.of(JvmGridTest::product, Grid.groups(1).localSize(size), a, b, c));
    assertThat(c)
        .isEqualTo(
            IntStream.range(0, 64)
                .map(
                    e ->
                        7
                            + IntStream.range(0, 16)
                                .map(k -> a[e / 8 * 16 + k] * b[e % 8 * 16 + k])
                                .sum())
                .toArray());
  }
}
