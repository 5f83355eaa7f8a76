package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Scratch;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Ids, sizes, shared arrays and barriers. */
class GridTest {
  @Kernel(localSize = {4, 2})
  static void ids(Grid g, int[] out) {
    int at = 4 * ((g.z() * g.sizeY() + g.y()) * g.sizeX() + g.x());
    out[at] += g.localX() + 100 * g.localY() + 10_000 * g.localZ();
    out[at + 1] += g.groupX() + 100 * g.groupY() + 10_000 * g.groupZ();
    out[at + 2] += g.localSizeX() + 100 * g.localSizeY() + 10_000 * g.localSizeZ();
    out[at + 3] += g.localIndex() + 1000 * g.groupCountX() + 100_000 * g.sizeZ();
  }

  @Test
  void everyKindOfGridVisitsExactlyItsPoints() {
    for (Grid grid :
        List.of(
            Grid.of(0),
            Grid.of(9),
            Grid.of(5, 3, 2),
            Grid.groups(2, 2, 2),
            Grid.of(7, 4, 3).localSize(3, 1, 2),
            Grid.groups(3).localSize(5))) {
      Oracle.check(Call.of(GridTest::ids, grid, new int[4 * 84]));
    }
  }

  @Kernel(localSize = 16)
  static void treeSum(Grid g, float[] in, float[] out) {
    float[] partial = g.sharedFloats(g.localSizeX());
    partial[g.localX()] = in[g.x()];
    for (int distance = g.localSizeX() / 2; distance > 0; distance /= 2) {
      g.barrier();
      if (g.localX() < distance) partial[g.localX()] += partial[g.localX() + distance];
    }
    if (g.localX() == 0) out[g.groupX()] = partial[0];
  }

  @Kernel(localSize = 16, checked = false)
  static void reverseGroups(Grid g, float[] in, float[] out) {
    float[] tile = Scratch.sharedFloats(g, 16);
    float[] own = Scratch.floats(1);
    own[0] = in[g.x()];
    tile[g.localX() * 7 % 16] = own[0];
    g.sharedBarrier();
    out[g.x()] = tile[(15 - g.localX()) * 7 % 16];
  }

  @Kernel(checked = false)
  static void reverseTwice(float[] in, float[] out, int length) {
    float[] between = Scratch.floats(length);
    Gpu.launch(GridTest::reverseGroups, Grid.of(length), in, between);
    Gpu.launch(GridTest::reverseGroups, Grid.of(length), between, out);
  }

  @Test
  void scratchArraysHoldWhatWasWritten() {
    Oracle.check(Call.of(GridTest::reverseTwice, ramp(32), new float[32], 32));
    assertThatThrownBy(() -> Gpu.launch(GridTest::reverseTwice, ramp(1), ramp(1), -16))
        .isInstanceOf(NegativeArraySizeException.class);
  }

  private static float[] ramp(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) values[i] = i * 0.37f;
    return values;
  }

  @Test
  void barriersOrderSharedMemoryAtAnyLocalSize() {
    Oracle.check(Call.of(GridTest::treeSum, Grid.groups(4), ramp(64), new float[4]));
    Oracle.check(Call.of(GridTest::treeSum, Grid.of(64).localSize(32), ramp(64), new float[4]));
  }

  @Test
  void aFaultBeforeABarrierThrows() {
    Oracle.checkThrows(Call.of(GridTest::treeSum, Grid.groups(4), ramp(63), new float[4]));
  }

  @Test
  void barriersNeedWholeGroups() {
    Oracle.checkThrows(Call.of(GridTest::treeSum, Grid.of(17), ramp(17), new float[2]));
  }

  @Kernel(localSize = 8)
  static void everyType(Grid g, int length, long[] out) {
    boolean[] booleans = g.sharedBooleans(length);
    byte[] bytes = g.sharedBytes(length);
    short[] shorts = g.sharedShorts(9);
    char[] chars = g.sharedChars(length + 1);
    HalfArray halves = g.sharedHalves(length);
    int[] ints = g.sharedInts(2 * length);
    long[] longs = g.sharedLongs(length);
    int own = g.localX();
    if (own % 3 > 0) {
      booleans[own] = true;
      bytes[own] = (byte) (-50 * own);
      shorts[own] = (short) -own;
      chars[own] = (char) -own;
      halves.set(own, 1000.3f * own);
      ints[own] = own;
      longs[own] = (long) own << 40;
    }
    g.barrier();
    int other = 7 - own;
    out[g.x()] =
        (booleans[other] ? 1 : 0)
            + bytes[other]
            + shorts[other]
            + chars[other]
            + (int) halves.get(other)
            + ints[other]
            + longs[other]
            + ints.length;
  }

  @Test
  void sharedArraysOfEveryTypeStartAsZeros() {
    Oracle.check(Call.of(GridTest::everyType, Grid.groups(3), 8, new long[24]));
    Oracle.check(Call.of(GridTest::everyType, Grid.groups(3), 21, new long[24]));
    Oracle.checkThrows(Call.of(GridTest::everyType, Grid.groups(1), -1, new long[24]));
  }

  private static int groupSum(Grid g, int value) {
    int[] total = g.sharedInts(1);
    Atomic.add(total, 0, value);
    g.barrier();
    return total[0];
  }

  @Kernel(localSize = 8)
  static void untilSmall(Grid g, int[] values) {
    if (g.groupX() == 1) return;
    while (groupSum(g, values[g.x()]) > 20) values[g.x()] /= 2;
  }

  @Test
  void aSharedArrayInALoopIsNewEachTime() {
    Oracle.check(
        Call.of(GridTest::untilSmall, Grid.groups(3), new Random(1).ints(24, 0, 999).toArray()));
  }

  @Kernel
  static float total(float[] in) {
    for (@Parallel int i = 0; i < in.length; i++) in[i] += 1;
    float[] partial = new float[in.length / 16];
    Gpu.launch(GridTest::treeSum, Grid.groups(partial.length), in, partial);
    float[] sum = new float[1];
    Gpu.launch(GridTest::treeSum, Grid.groups(1).localSize(partial.length), partial, sum);
    return sum[0];
  }

  @Test
  void aKernelLaunchesGridKernels() {
    assertThat(Gpu.launch(GridTest::total, ramp(64)))
        .isEqualTo(Gpu.jvm().run(Call.of(GridTest::total, ramp(64))));
  }

  @Test
  void aLambdaIsAGridKernelToo() {
    int[] out = new int[200];
    Oracle.check(
        Call.of(
            (Grid g) -> {
              out[g.x()] += g.localX();
            },
            Grid.of(200)));
  }

  @Test
  void askingForTooMuchNamesBothNumbers() {
    assertThatThrownBy(
            () -> Gpu.launch(GridTest::ids, Grid.groups(1).localSize(64, 64), new int[0]))
        .isInstanceOf(GpuException.class)
        .hasMessageMatching("(?s).*4096.*allows \\d+.*");
    assertThatThrownBy(() -> Gpu.launch(GridTest::everyType, Grid.groups(1), 100_000, new long[8]))
        .isInstanceOf(GpuException.class)
        .hasMessageMatching("(?s).*\\d{7} bytes of shared.*allows \\d+.*");
  }

  @Kernel(localSize = 8)
  static void partAndMeet(Grid g, int[] data, int rounds, int[] note) {
    int[] current = g.sharedInts(8);
    int[] next = g.sharedInts(8);
    int own = g.localX();
    current[own] = data[g.x()];
    for (int round = 0; round < rounds; round++) {
      if (current[own] < 0) {
        note[0] = 1;
        throw new IllegalStateException("negative at " + g.x());
      }
      g.barrier();
      if (current[0] % 7 == 0 && round > 1) break;
      int[] read = current;
      current = next;
      next = read;
      current[own] = read[own];
      if (own % 2 == round % 2) continue;
      for (int other = 0; other < own; other++) {
        if (read[other] > 500) break;
        current[own] += read[other];
      }
    }
    g.barrier();
    data[g.x()] = current[7 - own];
  }

  @Test
  void invocationsMayPartBetweenBarriers() {
    int[] data = new Random(2).ints(24, 0, 99).toArray();
    Oracle.check(Call.of(GridTest::partAndMeet, Grid.groups(3), data, 5, new int[1]));
    data[11] = -1;
    Oracle.checkThrows(Call.of(GridTest::partAndMeet, Grid.groups(3), data, 5, new int[] {1}));
  }

  private record Scale(int factor) {
    @Kernel(localSize = 4)
    void apply(Grid g, int[] data) {
      data[g.x()] *= factor * g.localSizeX();
    }
  }

  @Test
  void aCapturedGridIsOnlyAValueAndAKernelMayHaveAReceiver() {
    Grid grid = Grid.of(6);
    int[] data = {1, 2, 3, 4, 5, 6, 7};
    Scale scale = new Scale(3);
    Oracle.check(Call.of(() -> Gpu.launch(scale::apply, grid, data)));
    Oracle.check(Call.of(scale::apply, grid, data));
  }
}
