package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.internal.engine.Engines;
import dev.merapi.kernel.Ballot;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Subgroup;
import dev.merapi.translator.hardware.Feature;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each subgroup operation against the JVM device at the same subgroup size. */
class SubgroupTest {
  private static final int COUNT = 32;
  private static final int[] DATA = new Random(1).ints(COUNT, -9, 9).toArray();

  private static boolean has(Feature feature) {
    return Engines.all().stream()
        .filter(engine -> engine.name().equals(Gpu.device().name()))
        .anyMatch(engine -> engine.target().has(feature));
  }

  /** Collects one invocation's results. */
  private static final class Log {
    final long[] row;
    int next;

    Log(long[] row) {
      this.row = row;
    }

    void add(long value) {
      row[next++] = value;
    }

    void add(boolean value) {
      add(value ? 1 : 0);
    }

    void addFloat(float value) {
      add(Float.floatToIntBits(value));
    }
  }

  private static void check(VoidKernel.Of3<Grid, int[], long[][]> kernel) {
    Oracle.check(Call.of(kernel, Grid.groups(1).localSize(COUNT), DATA, new long[COUNT][40]));
  }

  @Test
  void votesAndBallots() {
    check(
        (g, data, out) -> {
          Subgroup s = g.subgroup();
          Log log = new Log(out[g.x()]);
          int v = data[g.x()];
          log.add(s.size() + 1000 * s.lane() + 1_000_000 * s.index() + 100_000_000L * s.count());
          log.add(s.elect());
          log.add(s.all(v > -8));
          log.add(s.any(v > 7));
          log.add(s.allEqual(v));
          log.add(s.allEqual(g.sizeX() * 0.5f));
          Ballot positive = s.ballot(v > 0);
          log.add(
              positive.count() + 100 * positive.countBelow() + 10_000 * positive.countThrough());
          log.add(positive.first() + 100 * positive.last());
          log.add(positive.mine());
          log.add(positive.get(v));
          log.add(positive.andNot(s.ballot(v % 2 == 0)).or(s.ballotOf(Int4.of(1))).word(0));
        });
  }

  @Test
  void aLoopOverALocalArrayMayVoteUnderABranch() {
    check(
        (g, data, out) -> {
          int[] counts = new int[20];
          int total = 0;
          int first = data[0];
          for (int step = 0; step < counts.length; step++) {
            if (first + step != 9) {
              counts[step] = g.subgroup().ballot(g.x() % 7 > step - 3).count();
              total += step * counts[step];
            }
          }
          out[g.x()][0] = 100L * total + counts[g.x() % counts.length];
        });
  }

  @Test
  void shuffles() {
    check(
        (g, data, out) -> {
          Subgroup s = g.subgroup();
          Log log = new Log(out[g.x()]);
          int v = data[g.x()];
          log.add(s.broadcastFirst(v));
          log.add(s.broadcastFirst(v > 0));
          log.add(s.broadcast((long) v << 35, 3));
          log.add(s.broadcast(v, data[0]));
          log.addFloat(s.shuffle(v * 0.5f, v));
          log.add(s.shuffle(v > 0, s.lane() + 1));
          log.add(s.shuffleXor((long) v << 35 | 5, 5));
          log.add(s.shuffleUp(v, 3));
          log.addFloat(s.shuffleDown(v * 0.5f, 2));
          log.add(s.rotate(v, -1));
          log.add(s.quadBroadcast(v, 2));
          log.add(s.quadSwap(v, 0) + 100 * s.quadSwap(v, 1) + 10_000 * s.quadSwap(v, 2));
        });
  }

  private static void integers(Subgroup s, Op op, int v, Log log) {
    log.add(s.reduce(op, v) + ((long) s.inclusiveScan(op, v) << 32));
    log.add(
        s.exclusiveScan(op, v) + ((long) s.clusteredReduce(op, v, Math.min(4, s.size())) << 32));
    long wide = v * 0x1_0000_0003L;
    log.add(s.reduce(op, wide) + 31 * s.inclusiveScan(op, wide));
    log.add(s.exclusiveScan(op, wide) + 31 * s.clusteredReduce(op, wide, Math.min(2, s.size())));
  }

  @Test
  void reductionsAndScansOfIntegers() {
    check(
        (g, data, out) -> {
          Subgroup s = g.subgroup();
          Log log = new Log(out[g.x()]);
          int v = data[g.x()];
          integers(s, Op.ADD, v, log);
          integers(s, Op.MUL, v | 1, log);
          integers(s, Op.MIN, v, log);
          integers(s, Op.MAX, v, log);
          integers(s, Op.AND, v | 6, log);
          integers(s, Op.OR, v & 9, log);
          integers(s, Op.XOR, v, log);
          log.add(s.reduce(Op.AND, v > -8));
          log.add(s.inclusiveScan(Op.OR, v > 5));
          log.add(s.exclusiveScan(Op.XOR, v > 0));
        });
  }

  private static void floats(Subgroup s, Op op, float v, Log log) {
    log.addFloat(s.reduce(op, v));
    log.addFloat(s.inclusiveScan(op, v));
    log.addFloat(s.exclusiveScan(op, v));
    log.addFloat(s.clusteredReduce(op, v, Math.min(2, s.size())));
  }

  @Test
  void reductionsOfFloatsKeepJavasMinimumAndMaximum() {
    check(
        (g, data, out) -> {
          Subgroup s = g.subgroup();
          Log log = new Log(out[g.x()]);
          int v = data[g.x()];
          float special = g.x() == 21 ? Float.NaN : g.x() < 8 ? Float.intBitsToFloat(v << 31) : v;
          floats(s, Op.ADD, v + 10, log);
          floats(s, Op.MUL, v > 0 ? 2 : -0.5f, log);
          floats(s, Op.MIN, special, log);
          floats(s, Op.MAX, special, log);
        });
  }

  @Test
  void doubles() {
    check(
        (g, data, out) -> {
          Subgroup s = g.subgroup();
          Log log = new Log(out[g.x()]);
          double v = data[g.x()] + 0x1p-30;
          log.add(Double.doubleToLongBits(s.inclusiveScan(Op.ADD, v)));
          log.add(Double.doubleToLongBits(s.exclusiveScan(Op.MIN, v)));
          log.add(Double.doubleToLongBits(s.shuffleXor(v, 1)));
          log.add(Double.doubleToLongBits(s.exclusiveScan(Op.MUL, v > 0 ? 2.0 : -0.5)));
          log.add(Double.doubleToLongBits(s.reduce(Op.ADD, v)));
          log.add(Double.doubleToLongBits(s.clusteredReduce(Op.ADD, v, Math.min(2, s.size()))));
        });
  }

  @Kernel(localSize = {4, 4})
  static void chosen(Grid g, Op op, int[] data) {
    int at = g.y() * g.sizeX() + g.x();
    data[at] = g.subgroup().inclusiveScan(op, data[at]);
  }

  @Test
  void theOperationMayBeAnArgumentAndGroupsSquareOrPartial() {
    Oracle.check(Call.of(SubgroupTest::chosen, Grid.of(8, 4), Op.ADD, DATA.clone()));
    Oracle.check(Call.of(SubgroupTest::chosen, Grid.of(7, 3), Op.MAX, DATA.clone()));
  }

  @Kernel
  static void divergent(Grid g, int[] data, long[][] out) {
    Subgroup s = g.subgroup();
    int v = data[g.x()];
    long seen = 0;
    if (v > 0) seen = s.reduce(Op.ADD, v);
    for (int round = 0; round < v; round++) {
      if ((round + v) % 3 == 0) continue;
      seen = seen * 31 + s.ballot(true).count() + s.broadcastFirst(v);
    }
    out[g.x()][0] = seen * 31 + s.reduce(Op.ADD, 1);
  }

  @Test
  void divergenceNeedsMaximalReconvergence() {
    if (has(Feature.MAXIMAL_RECONVERGENCE) || Gpu.device().subgroupSize() == 1) {
      check(SubgroupTest::divergent);
    } else {
      assertThatThrownBy(() -> check(SubgroupTest::divergent))
          .isInstanceOf(GpuException.class)
          .hasMessageContaining("shaderMaximalReconvergence");
    }
  }

  @Test
  void lanesRejoinAfterALoopOnAnyDevice() {
    check(
        (g, data, out) -> {
          int steps = 0;
          while (steps * steps < data[g.x()]) steps++;
          if (g.subgroup().any(steps > 2)) out[g.x()][0] = g.subgroup().reduce(Op.ADD, steps);
        });
  }

  @Kernel(subgroupSize = 1)
  static void alone(Grid g, int[] out) {
    out[g.x()] = g.subgroup().reduce(Op.ADD, 7) * g.subgroup().size();
  }

  @Kernel(subgroupSize = 128)
  static void huge(Grid g, int[] out) {
    out[g.x()] = g.subgroup().reduce(Op.ADD, 1);
  }

  @Test
  void aKernelCanRequireASize() {
    int[] out = new int[128];
    Gpu.launch(SubgroupTest::alone, Grid.groups(1), out);
    assertThat(out).containsOnly(7);
    assertThatThrownBy(() -> Gpu.launch(SubgroupTest::huge, Grid.groups(1), out))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("128");
  }
}
