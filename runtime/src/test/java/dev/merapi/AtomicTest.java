package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Atomics whose outcome does not depend on their order. */
class AtomicTest {
  @Kernel(localSize = 16)
  static void updates(Grid g, int[] ints, float[] floats) {
    int v = g.x() * 37 % 61 - 30;
    int[] sharedInts = g.sharedInts(1);
    float[] sharedFloats = g.sharedFloats(2);
    Atomic.add(ints, 0, v);
    Atomic.min(ints, 1, v);
    Atomic.max(ints, 2, v);
    Atomic.and(ints, 3, v | 0x55);
    Atomic.or(ints, 4, v & 0x33);
    Atomic.xor(ints, 5, v);
    Atomic.add(floats, 0, v);
    Atomic.min(floats, 1, v);
    Atomic.max(floats, 2, g.x() == 7 ? Float.NaN : v);
    Atomic.min(sharedInts, 0, v);
    Atomic.add(sharedFloats, 0, v);
    Atomic.max(sharedFloats, 1, v);
    g.barrier();
    Atomic.add(floats, 3, sharedInts[0] + sharedFloats[0] + sharedFloats[1]);
  }

  @Test
  void updatesOfPlainAndSharedArrays() {
    Oracle.check(
        Call.of(AtomicTest::updates, Grid.groups(3), new int[] {5, 5, 5, -1, 0, 5}, new float[4]));
  }

  @Kernel
  static void oldValues(Grid g, IntArray ints, FloatArray floats, int[] seen) {
    int i = g.x();
    int first = Atomic.exchange(ints, i, i);
    int missed = Atomic.compareAndExchange(ints, i, -1, 5);
    int hit = Atomic.compareAndExchange(ints, i, i, 2 * i);
    Atomic.fence();
    Atomic.setRelease(floats, i, Atomic.getAcquire(floats, i) + Atomic.getAcquire(ints, i));
    float old = Atomic.compareAndExchange(floats, i, 4, Atomic.exchange(floats, i, i));
    seen[i] = first + 10 * missed + 100 * hit + 1000 * (int) old + 10_000 * Atomic.get(ints, i);
  }

  @Test
  void exchangesOnDeviceArraysReturnTheOldValue() {
    try (IntArray ints = Gpu.ints(9);
        FloatArray floats = Gpu.floats(9)) {
      Oracle.check(Call.of(AtomicTest::oldValues, Grid.of(9), ints, floats, new int[9]));
    }
  }

  @Test
  void longsWorkOrNameTheFeatureThatTheyNeed() {
    long[] totals = new long[2];
    try {
      Oracle.check(
          Call.forEach(
              100,
              i -> {
                Atomic.add(totals, 0, (long) i << 33);
                Atomic.min(totals, 1, -((long) i << 33));
              }));
    } catch (GpuException e) {
      assertThat(e).hasMessageContaining("Int64Atomics");
    }
  }

  @Test
  void aCounterGivesEachIterationItsOwnPlace() {
    int[] count = new int[1];
    int[] kept = new int[100];
    Gpu.forEach(
        300,
        i -> {
          if (i % 3 == 0) kept[Atomic.add(count, 0, 1)] = i / 3;
        });
    assertThat(kept).containsExactlyInAnyOrder(IntStream.range(0, 100).toArray());
  }

  @Kernel(localSize = 8)
  static void lastGroupAddsUp(Grid g, int[] partial, int[] done, int[] total) {
    if (g.localX() > 0) return;
    partial[g.groupX()] = g.groupX() + 1;
    Atomic.releaseFence();
    if (Atomic.add(done, 0, 1) == partial.length - 1) {
      Atomic.acquireFence();
      for (int value : partial) total[0] += value;
    }
  }

  @Test
  void fencesPublishDataToAnotherGroup() {
    Oracle.check(
        Call.of(AtomicTest::lastGroupAddsUp, Grid.groups(20), new int[20], new int[1], new int[1]));
  }

  @Test
  void aBadIndexThrows() {
    int[] bins = new int[4];
    Oracle.checkThrows(Call.forEach(5, i -> Atomic.add(bins, i, 1)));
  }
}
