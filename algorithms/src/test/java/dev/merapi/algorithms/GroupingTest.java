package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Orders, filters of indices, and what is built on them. */
class GroupingTest {
  private static final int[] LENGTHS = {0, 1, 700, 9001};

  private final Random random = new Random(2);

  /** Many are equal, and some are special. */
  static float[] floats(Random random, int length) {
    float[] special = {Float.NaN, Float.intBitsToFloat(-1), 0f, -0f, Float.NEGATIVE_INFINITY};
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] =
          random.nextInt(300) == 0
              ? special[random.nextInt(special.length)]
              : (random.nextInt(2000) - 1000) / 7f;
    }
    return values;
  }

  static int[] order(int length, Comparator<Integer> comparator) {
    return IntStream.range(0, length).boxed().sorted(comparator).mapToInt(i -> i).toArray();
  }

  @Test
  void argSortAndDescendingSortsAreStable() {
    for (int length : LENGTHS) {
      float[] keys = floats(random, length);
      float[] moved = keys.clone();
      Comparator<Integer> byKey = Comparator.comparing(i -> keys[i]);
      int[] indices = new int[length];
      GpuArrays.argSort(moved, indices);
      assertThat(indices).isEqualTo(order(length, byKey));
      assertThat(moved).isEqualTo(keys);

      Arrays.setAll(indices, i -> i);
      GpuArrays.sortDescending(moved, indices);
      assertThat(indices).isEqualTo(order(length, byKey.reversed()));
      GpuArrays.sortDescending(keys);
      assertThat(keys).isEqualTo(moved);
    }
  }

  @Test
  void filterIndicesKeepsOrder() {
    for (int length : LENGTHS) {
      long[] values = random.longs(length).toArray();
      int[] indices = new int[length];
      int count = GpuArrays.filterIndices(values, indices, value -> value > 0);
      assertThat(Arrays.copyOf(indices, count))
          .isEqualTo(IntStream.range(0, length).filter(i -> values[i] > 0).toArray());
    }
  }

  @Test
  void distinctKnowsNanAndNegativeZero() {
    for (int length : LENGTHS) {
      float[] values = floats(random, length);
      Object[] expected =
          IntStream.range(0, length).mapToObj(i -> values[i]).distinct().sorted().toArray();
      for (int round = 0; round < 2; round++) {
        float[] kept = new float[expected.length];
        assertThat(GpuArrays.distinct(values, kept)).isEqualTo(kept.length);
        assertThat(IntStream.range(0, kept.length).mapToObj(i -> kept[i]).toArray())
            .isEqualTo(expected);
        Arrays.sort(values);
      }
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.distinct(new float[] {0f, -0f, 0f}, new float[1]))
        .withMessage("2 values differ, and kept holds only 1");
  }

  /** Composes two maps x -> ax + b, which is associative and not commutative. */
  private static int compose(int first, int second) {
    int factor = second >>> 16;
    return (first >>> 16) * factor << 16 | (first * factor + second) & 0xFFFF;
  }

  private static int reduceByKey(int[] keys, int[] values, int[] distinct, int[] totals) {
    return GpuArrays.reduceByKey(keys, values, distinct, totals, GroupingTest::compose);
  }

  @Test
  void reduceByKeyCombinesShortAndLongRunsInOrder() {
    for (int length : new int[] {0, 1, 700, 30_001}) {
      int[] keys = random.ints(length).map(key -> key >> (key | 16)).toArray();
      int[] values = random.ints(length).map(value -> value | 1 << 16).toArray();
      for (int round = 0; round < 2; round++) {
        TreeMap<Integer, Integer> expected = new TreeMap<>();
        for (int i = 0; i < length; i++) {
          expected.merge(keys[i], values[i], GroupingTest::compose);
        }
        int[] distinct = new int[expected.size()];
        int[] totals = new int[expected.size()];
        assertThat(reduceByKey(keys, values, distinct, totals)).isEqualTo(totals.length);
        assertThat(distinct).isEqualTo(expected.keySet().stream().mapToInt(i -> i).toArray());
        assertThat(totals).isEqualTo(expected.values().stream().mapToInt(i -> i).toArray());
        Arrays.sort(keys);
      }
    }
    int[] keys = {1, 2};
    int[] one = new int[1];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reduceByKey(keys, keys, one, new int[1]))
        .withMessage("2 keys differ, and distinctKeys holds only 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reduceByKey(keys, keys, one, one))
        .withMessage("The outputs overlap");
  }

  @Test
  void takesSlicesOfDeviceArrays() {
    try (IntArray ints = Gpu.ints(new int[] {9, 5, -3, 5, 9, 9, 9});
        FloatArray floats = Gpu.floats(new float[] {9, 1, 2, 4, 9, 9, 9})) {
      IntArray keys = ints.slice(1, 4);
      IntArray out = ints.slice(4, 7);
      assertThat(
              GpuArrays.reduceByKey(keys, floats.slice(1, 4), out, floats.slice(4, 7), Float::sum))
          .isEqualTo(2);
      assertThat(ints.toArray()).containsExactly(9, 5, -3, 5, -3, 5, 9);
      assertThat(floats.toArray()).containsExactly(9, 1, 2, 4, 2, 5, 9);
      assertThat(GpuArrays.filterIndices(keys, out, key -> key > 0)).isEqualTo(2);
      assertThat(out.toArray()).containsExactly(0, 2, 9);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> GpuArrays.argSort(keys, ints.slice(3, 6)))
          .withMessageContaining("overlaps");
    }
  }
}
