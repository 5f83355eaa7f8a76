package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuArraysTest {
  /** Around one tile of a scan and of a sort, and several of them. */
  private static final int[] LENGTHS = {0, 1, 33, 1664, 1665, 6144, 13_001};

  private final Random random = new Random(1);

  private float[] floats(int length) {
    float[] special = {
      Float.NaN, Float.intBitsToFloat(-1), 0f, -0f, Float.NEGATIVE_INFINITY, Float.MIN_VALUE
    };
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] =
          i % 7 == 3 ? special[random.nextInt(special.length)] : (float) random.nextGaussian();
    }
    return values;
  }

  @Test
  void sumsIntsLongsAndFloats() {
    for (int length : LENGTHS) {
      int[] ints = random.ints(length).toArray();
      long[] longs = random.longs(length).toArray();
      assertThat(GpuArrays.sum(ints)).isEqualTo(IntStream.of(ints).sum());
      assertThat(GpuArrays.sum(longs)).isEqualTo(LongStream.of(longs).sum());
    }
    try (FloatArray floats = Gpu.floats(new float[] {1, 2, 4, 8})) {
      assertThat(GpuArrays.sum(floats.slice(1, 4))).isEqualTo(14);
    }
  }

  @Test
  void findsExtremesAndTheirFirstIndices() {
    int[] values = random.ints(5003, -50, 50).toArray();
    List<Integer> list = IntStream.of(values).boxed().toList();
    assertThat(GpuArrays.min(values)).isEqualTo(-50);
    assertThat(GpuArrays.max(values)).isEqualTo(49);
    assertThat(GpuArrays.indexOfMin(values)).isEqualTo(list.indexOf(-50));
    assertThat(GpuArrays.indexOfMax(values)).isEqualTo(list.indexOf(49));
    assertThat(GpuArrays.indexOfMin(new int[0])).isEqualTo(-1);
    assertThat(GpuArrays.indexOfMin(new long[] {Long.MAX_VALUE, Long.MAX_VALUE})).isZero();
    assertThatIllegalArgumentException().isThrownBy(() -> GpuArrays.min(new int[0]));
  }

  @Test
  void extremesKnowNanAndNegativeZero() {
    float[] values = {0f, -0f, Float.NaN, 1};
    assertThat(GpuArrays.min(values)).isNaN();
    assertThat(GpuArrays.indexOfMin(values)).isEqualTo(1);
    assertThat(GpuArrays.indexOfMax(values)).isEqualTo(2);
  }

  @Test
  void prefixSumIsInclusive() {
    for (int length : LENGTHS) {
      int[] ints = random.ints(length).toArray();
      int[] expected = ints.clone();
      Arrays.parallelPrefix(expected, Integer::sum);
      GpuArrays.prefixSum(ints);
      assertThat(ints).isEqualTo(expected);
    }
  }

  @Test
  void addsDoubles() {
    assumeTrue(Gpu.device().supportsDoubles(), "needs doubles");
    double[] doubles = {-0.0, 0.5, 2};
    assertThat(GpuArrays.sum(doubles)).isEqualTo(2.5);
    GpuArrays.prefixSum(doubles);
    assertThat(doubles).containsExactly(-0.0, 0.5, 2.5);
  }

  @Test
  void prefixSumReachesAThirdLevelOfTiles() {
    int[] ones = new int[1664 * 1666 + 1];
    Arrays.fill(ones, 1);
    GpuArrays.prefixSum(ones);
    assertThat(Arrays.mismatch(ones, IntStream.rangeClosed(1, ones.length).toArray()))
        .isEqualTo(-1);
  }

  /** Composes maps x -> a * x + b, each packed in a long: associative, but not commutative. */
  private static long compose(long first, long second) {
    int factor = (int) (second >> 32) | 1;
    return ((first >> 32) | 1) * factor << 32 | ((int) first * factor + (int) second) & 0xFFFFFFFFL;
  }

  @Test
  void scanAndReduceKeepTheOrderOfOperands() {
    for (int length : LENGTHS) {
      long[] maps = random.longs(length).toArray();
      long[] expected = maps.clone();
      Arrays.parallelPrefix(expected, GpuArraysTest::compose);
      assertThat(GpuArrays.reduce(maps, 7, GpuArraysTest::compose))
          .isEqualTo(LongStream.of(maps).reduce(7, GpuArraysTest::compose));
      GpuArrays.scan(maps, GpuArraysTest::compose);
      assertThat(maps).isEqualTo(expected);
    }
  }

  @Test
  void anOperatorKeepsItsBoundsChecks() {
    int[] table = new int[2];
    assertThatThrownBy(() -> GpuArrays.scan(new int[] {1, 5}, (a, b) -> table[b]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void sortsIntsAndFloatsAsArraysSortDoes() {
    for (int length : LENGTHS) {
      int[] ints = random.ints(length).map(key -> key % 3 == 0 ? Integer.MAX_VALUE : key).toArray();
      int[] expected = IntStream.of(ints).sorted().toArray();
      GpuArrays.sort(ints);
      assertThat(ints).isEqualTo(expected);
    }
    float[] floats = floats(2500);
    float[] expected = floats.clone();
    Arrays.sort(expected);
    GpuArrays.sort(floats);
    assertThat(floats).isEqualTo(expected);
  }

  @Test
  void sortsASliceOfDoublesAndNothingAroundIt() {
    assumeTrue(Gpu.device().supportsDoubles(), "needs doubles");
    double[] expected = random.doubles(1500, -1, 1).toArray();
    expected[5] = Double.NaN;
    expected[6] = 0.0;
    expected[7] = -0.0;
    try (DoubleArray keys = Gpu.doubles(expected)) {
      GpuArrays.sort(keys.slice(3, 1499));
      Arrays.sort(expected, 3, 1499);
      assertThat(keys.toArray()).isEqualTo(expected);
    }
  }

  @Test
  void sortWithValuesIsStable() {
    long[] keys = random.longs(7000, -20, 20).map(key -> key << 40).toArray();
    long[] original = keys.clone();
    int[] order = IntStream.range(0, keys.length).toArray();
    GpuArrays.sort(keys, order);
    assertThat(keys).isSorted();
    assertThat(IntStream.of(order).boxed().toList())
        .isEqualTo(
            IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparing(i -> original[i]))
                .toList());
  }

  @Test
  void filterKeepsOrder() {
    int[] values = random.ints(3000).toArray();
    int[] kept = new int[values.length];
    int limit = 1 << 29;
    int count = GpuArrays.filter(values, kept, value -> value > limit);
    assertThat(Arrays.copyOf(kept, count))
        .isEqualTo(IntStream.of(values).filter(value -> value > limit).toArray());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.filter(values, new int[1], value -> value > limit))
        .withMessage(count + " elements pass, and kept holds only 1");
  }

  @Test
  void histogramsAddToTheirBins() {
    int[] bins = {10, 0, 0};
    GpuArrays.histogram(new int[] {0, 2, 2}, bins);
    GpuArrays.histogram(new float[] {-1, 0.5f, 1, 2.999f, 3, Float.NaN}, 0, 3, bins);
    assertThat(bins).containsExactly(12, 1, 3);
    int[] byteBins = new int[256];
    GpuArrays.histogram(new byte[] {-1, -1, 0}, byteBins);
    assertThat(byteBins).startsWith(1).endsWith(2);
    assertThatThrownBy(() -> GpuArrays.histogram(new int[] {3}, bins))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void fillsGathersAndScatters() {
    float[] to = new float[3];
    GpuArrays.gather(new float[] {5, 6}, new int[] {1, 1, 0}, to);
    assertThat(to).containsExactly(6, 6, 5);
    GpuArrays.fill(to, 9);
    GpuArrays.scatter(new float[] {1, 2}, new int[] {2, 0}, to);
    assertThat(to).containsExactly(2, 9, 1);
  }

  @Test
  void refusesArraysThatDoNotFitTogether() {
    int[] keys = new int[3];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.gather(keys, new int[2], new int[4]))
        .withMessage("The lengths of indices and to differ: 2 and 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.gather(keys, new int[3], keys))
        .withMessageContaining("overlaps");
    try (ByteArray bytes = Gpu.bytes(4)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> GpuArrays.sort(bytes))
          .withMessageContaining("int, long");
    }
  }

  @Kernel
  static int sumOfRunningTotals(int length) {
    int[] values = new int[length];
    for (@Parallel int i = 0; i < length; i++) {
      values[i] = length - i;
    }
    GpuArrays.sort(values);
    GpuArrays.prefixSum(values);
    return GpuArrays.sum(values);
  }

  @Test
  void algorithmsArePartOfAKernelThatCallsThem() {
    assertThat(Gpu.launch(GpuArraysTest::sumOfRunningTotals, 100)).isEqualTo(100 * 101 * 102 / 6);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void sortIsRightWithWideSubgroups(int size) {
    int[] keys = random.ints(150).toArray();
    int[] expected = IntStream.of(keys).sorted().toArray();
    Gpu.jvm(size).run(Call.of(() -> GpuArrays.sort(keys)));
    assertThat(keys).isEqualTo(expected);
  }
}
