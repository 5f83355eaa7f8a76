package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.verify.LaunchVerifier;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.Float4;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Packed;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.kernel.Subgroup;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What {@code merapi.verify} finds, and what it lets pass. */
class VerifyTest {
  private static Object verify(Call<?> call) {
    return LaunchVerifier.run(call.invocation(), new EngineBackend(Gpu.devices().get(0).engine()));
  }

  @Test
  void aSoundLaunchHappensOnce() {
    float[] x = {1, 2};
    try (FloatArray y = Gpu.floats(new float[] {10, 20})) {
      verify(Call.of(() -> LaunchTest.saxpy(2, x, y.asArray())));
      verify(Call.of(LaunchTest::saxpy, 2f, x, x));
      assertThat(y.toArray()).containsExactly(12, 24);
      assertThat(x).containsExactly(3, 6);
    }
  }

  @Kernel
  static void scatter(int[] places, int[] out) {
    for (@Parallel int i = 0; i < places.length; i++) {
      out[places[i]] = i;
    }
  }

  @Test
  void twoIterationsThatTouchOneElementAreNamed() {
    int[] out = new int[4];
    assertThatThrownBy(() -> verify(Call.of(VerifyTest::scatter, new int[] {0, 2, 1, 2}, out)))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll(
            "element 2", "iteration (1) writes", "iteration (3) writes", "VerifyTest.java:");
    assertThat(out).containsOnly(0);
  }

  @Test
  void aReadIsComparedWithLaterWritesOfOtherRows() {
    int[] places = {3, 1, 2, 3};
    int[] a = new int[4];
    assertThatThrownBy(
            () -> verify(Call.forEach(2, 2, (x, y) -> a[2 * y + x] = a[places[2 * y + x]])))
        .hasMessageContainingAll("element 3", "iteration (0, 0) reads", "iteration (1, 1) writes");
  }

  @Kernel
  static float histogram(int[] keys, @Reduce int[] bins) {
    @Reduce float total = 0;
    for (@Parallel int i = 0; i < keys.length; i++) {
      bins[keys[i]]++;
      total += 1f / (i + 1);
    }
    return total;
  }

  @Test
  void reductionsAreNoRacesAndMayRoundOtherwise() {
    int[] bins = new int[1];
    assertThat((float) verify(Call.of(VerifyTest::histogram, new int[1000], bins)))
        .isBetween(7.48f, 7.49f);
    assertThat(bins).containsExactly(1000);
  }

  @Test
  void subnormalsMayBeFlushed() {
    float[] x = {0x1p-100f, 0x1p-130f};
    verify(Call.forEach(x.length, i -> x[i] = x[i] * x[i] * 0x1p60f + x[i] * 0x1p-30f + x[i] * 32));
    assertThat(x[0]).isEqualTo(0x1p-95f);
  }

  @Test
  void aFaultOnBothIsTheKernelsOwn() {
    assertThatThrownBy(() -> verify(Call.of(VerifyTest::scatter, new int[] {9}, new int[1])))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Kernel
  static void compact(int[] values, int[] count, int[] kept, int spread) {
    for (@Parallel int i = 0; i < values.length; i++) {
      if (values[i] % 3 == 0) {
        kept[Atomic.add(count, 0, 1) / spread] = values[i];
      }
    }
  }

  @Test
  void atomicsAreNoRacesAndMayComeInAnyOrder() {
    int[] kept = new int[1000];
    verify(Call.of(VerifyTest::compact, IntStream.range(0, 3000).toArray(), new int[1], kept, 1));
    assertThat(IntStream.of(kept).sorted())
        .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> 3 * i).toList());
  }

  @Test
  void aLoopWithAtomicsIsSearchedToo() {
    assertThatThrownBy(
            () -> verify(Call.of(VerifyTest::compact, new int[4], new int[1], new int[4], 2)))
        .hasMessageContainingAll("element 0", "iteration (0) writes", "iteration (1) writes");
  }

  @Test
  void aPlainReadRacesWithAnAtomicUpdate() {
    int[] places = {0, 1, 0};
    int[] a = new int[3];
    assertThatThrownBy(() -> verify(Call.forEach(3, i -> Atomic.add(a, i, a[places[i]]))))
        .hasMessageContainingAll("iteration (0) updates it atomically", "iteration (2) reads it");
  }

  /** Sums each group's values, leaving out the barrier that {@code forgotten} numbers. */
  @Kernel(localSize = 64)
  static void groupSums(Grid g, int[] values, int[] sums, int forgotten) {
    int[] shared = g.sharedInts(64);
    shared[g.localX()] = values[g.x()];
    for (int half = 32; half > 0; half /= 2) {
      if (half != forgotten) {
        g.barrier();
      }
      if (g.localX() < half) {
        shared[g.localX()] += shared[g.localX() + half];
      }
    }
    g.barrier();
    values[g.x()] = shared[0];
    if (forgotten != 0) {
      g.barrier();
    }
    if (g.localX() == 0) {
      shared[0] = 0;
      sums[g.groupX() % sums.length] = values[g.x()];
    }
  }

  private static void sumGroups(int[] sums, int forgotten) {
    verify(
        Call.of(
            VerifyTest::groupSums,
            Grid.groups(2),
            IntStream.range(0, 128).toArray(),
            sums,
            forgotten));
  }

  @Test
  void barriersOrderTheInvocationsOfAGroup() {
    int[] sums = new int[2];
    sumGroups(sums, -1);
    assertThat(sums).containsExactly(2016, 6112);
  }

  @Test
  void aForgottenBarrierIsFoundBeforeAReadAndBeforeAWrite() {
    assertThatThrownBy(() -> sumGroups(new int[2], 8))
        .hasMessageContainingAll(
            "no barrier",
            "element 8",
            "invocation (8, 0, 0) writes",
            "invocation (0, 0, 0) reads",
            "VerifyTest.java:");
    assertThatThrownBy(() -> sumGroups(new int[2], 0))
        .hasMessageContainingAll("invocation (63, 0, 0) reads", "invocation (0, 0, 0) writes");
  }

  @Test
  void noBarrierOrdersTwoGroups() {
    assertThatThrownBy(() -> sumGroups(new int[1], -1))
        .hasMessageContainingAll("invocation (0, 0, 0) writes", "invocation (64, 0, 0) writes");
  }

  /** Its stores are disjoint only if ballots, scans, wide loads and packed bytes are all right. */
  @Kernel(localSize = 64)
  static void rank(Grid g, float[] numbers, ByteArray flags, int[] count, int[] out) {
    Subgroup s = g.subgroup();
    int length =
        (int) Float4.load(numbers, 4 * g.x()).w() + (Packed.load(flags, 16 * g.x()).y() >> 8);
    int total = s.reduce(Op.ADD, length);
    int start =
        s.broadcastFirst(s.elect() ? Atomic.add(count, 0, total) : 0)
            + s.exclusiveScan(Op.ADD, length);
    for (int k = 0; k < length; k++) {
      out[start + k] = 1;
    }
    out[
            out.length
                - 1
                - (g.x() - s.lane() + s.shuffleXor(s.ballot(true).countBelow(), s.size() - 1))] =
        1;
  }

  @Test
  void subgroupsAndWideAccessesAreFollowed() {
    float[] numbers = new float[4 * 128];
    byte[] bytes = new byte[16 * 128];
    for (int i = 0; i < 128; i++) {
      numbers[4 * i + 3] = 1;
      bytes[16 * i + 5] = (byte) (i % 2);
    }
    int[] out = new int[192 + 128];
    try (ByteArray flags = Gpu.bytes(bytes)) {
      verify(Call.of(VerifyTest::rank, Grid.groups(2), numbers, flags, new int[1], out));
      assertThat(out).containsOnly(1);
      assertThatThrownBy(
              () ->
                  verify(
                      Call.of(
                          VerifyTest::rank, Grid.groups(2), numbers, flags, new int[] {2}, out)))
          .hasMessageContaining("touch element 19");
    }
  }

  @Kernel(localSize = 1)
  static void lastGroupSums(Grid g, int[] partial, int[] done, int[] total, boolean fenced) {
    partial[g.x()] = g.x();
    Atomic.releaseFence();
    if (Atomic.add(done, 0, 1) == partial.length - 1) {
      if (fenced) {
        Atomic.acquireFence();
      }
      for (int value : partial) {
        total[0] += value;
      }
    }
  }

  @Test
  void fencesOrderGroups() {
    int[] total = new int[1];
    verify(Call.of(VerifyTest::lastGroupSums, Grid.groups(4), new int[4], new int[1], total, true));
    assertThat(total).containsExactly(6);
    assertThatThrownBy(
            () ->
                verify(
                    Call.of(
                        VerifyTest::lastGroupSums,
                        Grid.groups(4),
                        new int[4],
                        new int[1],
                        total,
                        false)))
        .hasMessageContainingAll("invocation (0, 0, 0) writes", "invocation (3, 0, 0) reads");
  }
}
