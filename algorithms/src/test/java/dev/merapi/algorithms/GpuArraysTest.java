package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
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
  private static final int[] LENGTHS = {0, 1, 33, 4096, 4097, 8192, 8193, 33_001};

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
    double[] doubles = {-0.0, 0.5, 2};
    assertThat(GpuArrays.sum(doubles)).isEqualTo(2.5);
    GpuArrays.prefixSum(doubles);
    assertThat(doubles).containsExactly(-0.0, 0.5, 2.5);
  }

  /** Whether a tile is deferred depends on timing, and a software driver defers many. */
  @Test
  void longPrefixSumsAreRightAndGiveTheSameBitsOnEveryRun() {
    int[] ones = new int[8192 * 512 + 5];
    Arrays.fill(ones, 1);
    assertThat(GpuArrays.reduce(ones, 1, Integer::sum)).isEqualTo(ones.length + 1);
    GpuArrays.prefixSum(ones);
    assertThat(Arrays.mismatch(ones, IntStream.rangeClosed(1, ones.length).toArray()))
        .isEqualTo(-1);
    float[] first = new float[8192 * 260];
    for (int i = 0; i < first.length; i++) {
      first[i] = random.nextFloat();
    }
    float[] second = first.clone();
    GpuArrays.prefixSum(first);
    GpuArrays.prefixSum(second);
    assertThat(Arrays.mismatch(first, second)).isEqualTo(-1);
    assertThat(first[first.length - 1]).isCloseTo(first.length / 2f, withinPercentage(1));
  }

  private static long range(int from, int to) {
    return (long) from << 32 | to;
  }

  /** Associative, but refuses operands that are out of order or that are no elements at all. */
  private static long joinRanges(long first, long second) {
    if ((int) first != (int) (second >> 32) || (int) first == 0 || (int) second == 0) {
      throw new IllegalStateException("not neighbours");
    }
    return range((int) (first >> 32), (int) second);
  }

  private static void scanRanges(Device device, int length) {
    long[] ranges = IntStream.range(1, length + 1).mapToLong(i -> range(i, i + 1)).toArray();
    long total =
        device.run(Call.of(() -> GpuArrays.reduce(ranges, range(0, 1), GpuArraysTest::joinRanges)));
    assertThat(total).isEqualTo(range(0, length + 1));
    device.run(Call.of(() -> GpuArrays.scan(ranges, GpuArraysTest::joinRanges)));
    assertThat(ranges)
        .isEqualTo(IntStream.range(1, length + 1).mapToLong(i -> range(1, i + 1)).toArray());
  }

  @Test
  void anOperatorSeesOnlyNeighboursInOrder() {
    for (int length : LENGTHS) {
      scanRanges(Gpu.device(), length);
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
    for (float[] floats : List.of(floats(2500), floats(9001), floats(ShortSort.LONGEST + 1))) {
      float[] expected = floats.clone();
      Arrays.sort(expected);
      GpuArrays.sort(floats);
      assertThat(floats).isEqualTo(expected);
    }
  }

  /** Only the third byte varies, which takes the first pass and one more. */
  @Test
  void aLongSortLeavesOutThePassesThatChangeNothing() {
    int[] keys = new int[(1 << 22) + 1];
    Arrays.setAll(keys, i -> (i * 77 & 255) << 16 | 0x8100_0203);
    int[] expected = keys.clone();
    Arrays.sort(expected);
    GpuArrays.sort(keys);
    assertThat(Arrays.mismatch(keys, expected)).isEqualTo(-1);
  }

  @Test
  void sortsASliceOfDoublesAndNothingAroundIt() {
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

  @ParameterizedTest
  @ValueSource(ints = {700, 7000, ShortSort.LONGEST + 77})
  void sortWithValuesIsStable(int length) {
    long[] keys =
        random.longs(length, -20, 20).map(key -> key == 19 ? Long.MAX_VALUE : key << 40).toArray();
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
    int[] values = random.ints(30_000).toArray();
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
  void takesSlicesOfDeviceArrays() {
    try (IntArray ints = Gpu.ints(new int[] {9, 2, 0, 1, 9});
        FloatArray floats = Gpu.floats(8)) {
      IntArray order = ints.slice(1, 4);
      FloatArray left = floats.slice(1, 4);
      FloatArray right = floats.slice(4, 7);
      GpuArrays.fill(left, 2);
      GpuArrays.prefixSum(left);
      GpuArrays.gather(left, order, right);
      assertThat(floats.toArray()).containsExactly(0, 2, 4, 6, 6, 2, 4, 0);
      assertThat(GpuArrays.max(right)).isEqualTo(6);
      assertThat(GpuArrays.indexOfMin(right)).isEqualTo(1);
      GpuArrays.scatter(left, order, right);
      assertThat(GpuArrays.filter(right, left, value -> value < 5)).isEqualTo(2);
      GpuArrays.sort(order, right);
      assertThat(ints.toArray()).containsExactly(9, 0, 1, 2, 9);
      assertThat(floats.toArray()).containsExactly(0, 4, 2, 6, 6, 2, 4, 0);
      GpuArrays.histogram(right, 0, 9, order);
      GpuArrays.scan(order, (a, b) -> b > a ? b : a);
      assertThat(ints.toArray()).containsExactly(9, 1, 2, 3, 9);
      assertThat(GpuArrays.reduce(order, 1, (a, b) -> a * b)).isEqualTo(6);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> GpuArrays.gather(left, order, floats.slice(3, 6)))
          .withMessageContaining("overlaps");
    }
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
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.scatter(keys, new int[2], new int[4]))
        .withMessage("The lengths of from and indices differ: 3 and 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.sort(keys, new int[2]))
        .withMessage("The lengths of keys and values differ: 3 and 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.histogram(new float[1], 2, 1, keys))
        .withMessage("3 bins cannot divide the range from 2.0 to 1.0");
    try (ByteArray bytes = Gpu.bytes(4)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> GpuArrays.sort(bytes))
          .withMessageContaining("int, long");
    }
  }

  /** Its arrays exist only on the device. */
  @Kernel
  static int[] useEach(int length) {
    int[] values = new int[length];
    int[] order = new int[length];
    int[] other = new int[length];
    for (@Parallel int i = 0; i < length; i++) {
      values[i] = length - i;
      order[i] = length - 1 - i;
    }
    GpuArrays.sort(values);
    GpuArrays.prefixSum(values);
    int sum = GpuArrays.sum(values);
    GpuArrays.gather(values, order, other);
    int least = GpuArrays.indexOfMin(other);
    GpuArrays.scan(other, Math::max);
    GpuArrays.scatter(other, order, values);
    int greatest = GpuArrays.min(values);
    GpuArrays.fill(other, 0);
    int count = GpuArrays.filter(order, other, index -> index < 5);
    GpuArrays.histogram(other, order);
    int first = GpuArrays.reduce(order, -1, (a, b) -> a < 0 ? b : a);
    return new int[] {sum, least, greatest, count, first};
  }

  @Test
  void eachIsPartOfAKernelThatCallsIt() {
    assertThat(Gpu.launch(GpuArraysTest::useEach, 100))
        .containsExactly(100 * 101 * 102 / 6, 99, 5050, 5, 99 + 96);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 128})
  void areRightWithWideSubgroups(int size) {
    int[] keys = random.ints(150).toArray();
    int[] expected = IntStream.of(keys).sorted().toArray();
    Gpu.jvm(size).run(Call.of(() -> GpuArrays.sort(keys)));
    assertThat(keys).isEqualTo(expected);
    int[] kept = new int[keys.length];
    int count = Gpu.jvm(size).run(Call.of(() -> GpuArrays.filter(keys, kept, key -> key % 3 == 0)));
    assertThat(Arrays.copyOf(kept, count))
        .isEqualTo(IntStream.of(keys).filter(key -> key % 3 == 0).toArray());
    scanRanges(Gpu.jvm(size), 1101);
  }
}
