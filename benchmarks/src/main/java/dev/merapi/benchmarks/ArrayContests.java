package dev.merapi.benchmarks;

import dev.merapi.algorithms.GpuArrays;
import dev.merapi.benchmarks.BreakEven.Contest;
import dev.merapi.benchmarks.BreakEven.Ways;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The methods of {@link GpuArrays}, each with what one would write without it. */
final class ArrayContests {
  private static final String LOOP = "a loop";
  private static final int LARGEST = 1 << 23;
  private static final int BINS = 256;

  static final List<Contest> ALL =
      List.of(
          new Contest("`sort` of ints", "`Arrays.sort`", 1 << 17, sortBeside(Arrays::sort)),
          new Contest(
              "`sort` of ints", "`Arrays.parallelSort`", 1 << 19, sortBeside(Arrays::parallelSort)),
          new Contest("`sum` of floats", LOOP, LARGEST, ArrayContests::sum),
          new Contest("`indexOfMin` of floats", LOOP, LARGEST, ArrayContests::indexOfMin),
          new Contest("`prefixSum` of ints", LOOP, LARGEST, ArrayContests::prefixSum),
          new Contest("`filter` of half the floats", LOOP, LARGEST, ArrayContests::filter),
          new Contest("`histogram` in 256 bins", LOOP, LARGEST, ArrayContests::histogram),
          new Contest("`gather` at random", LOOP, LARGEST, ArrayContests::gather),
          new Contest("`fill`", "`Arrays.fill`", LARGEST, ArrayContests::fill));

  private ArrayContests() {}

  private static int[] ints(int n, int bound) {
    return IntStream.range(0, n).parallel().map(i -> Data.noise(0, i) % bound).toArray();
  }

  private static BreakEven.Setup sortBeside(Consumer<int[]> rival) {
    return (data, n) -> {
      int[] unsorted = ints(n, Integer.MAX_VALUE);
      int[] keys = new int[n];
      IntArray original = data.of(unsorted);
      IntArray onDevice = data.of(keys);
      return new Ways(
          () -> rival.accept(keys),
          () -> GpuArrays.sort(keys),
          () -> GpuArrays.sort(onDevice),
          () -> {
            System.arraycopy(unsorted, 0, keys, 0, n);
            data.copy(original, onDevice);
          });
    };
  }

  private static Ways sum(Data data, int n) {
    float[] values = data.plainFloats(n);
    FloatArray onDevice = data.of(values);
    float[] result = new float[1];
    Runnable loop =
        () -> {
          float sum = 0;
          for (float value : values) {
            sum += value;
          }
          result[0] = sum;
        };
    return new Ways(loop, () -> GpuArrays.sum(values), () -> GpuArrays.sum(onDevice));
  }

  private static Ways indexOfMin(Data data, int n) {
    float[] values = data.plainFloats(n);
    FloatArray onDevice = data.of(values);
    int[] result = new int[1];
    Runnable loop =
        () -> {
          float least = values[0];
          for (int i = 1; i < values.length; i++) {
            if (values[i] < least) {
              least = values[i];
              result[0] = i;
            }
          }
        };
    return new Ways(loop, () -> GpuArrays.indexOfMin(values), () -> GpuArrays.indexOfMin(onDevice));
  }

  private static Ways prefixSum(Data data, int n) {
    int[] values = ints(n, BINS);
    IntArray onDevice = data.of(values);
    Runnable loop =
        () -> {
          int sum = 0;
          for (int i = 0; i < values.length; i++) {
            sum += values[i];
            values[i] = sum;
          }
        };
    return new Ways(loop, () -> GpuArrays.prefixSum(values), () -> GpuArrays.prefixSum(onDevice));
  }

  private static Ways filter(Data data, int n) {
    float[] values = data.plainFloats(n);
    float[] kept = new float[n];
    FloatArray onDevice = data.of(values);
    FloatArray keptOnDevice = data.of(kept);
    Runnable loop =
        () -> {
          int count = 0;
          for (float value : values) {
            if (value > 0) {
              kept[count++] = value;
            }
          }
        };
    return new Ways(
        loop,
        () -> GpuArrays.filter(values, kept, value -> value > 0),
        () -> GpuArrays.filter(onDevice, keptOnDevice, value -> value > 0));
  }

  private static Ways histogram(Data data, int n) {
    int[] values = ints(n, BINS);
    int[] bins = new int[BINS];
    IntArray onDevice = data.of(values);
    IntArray binsOnDevice = data.of(bins);
    Runnable loop =
        () -> {
          for (int value : values) {
            bins[value]++;
          }
        };
    return new Ways(
        loop,
        () -> GpuArrays.histogram(values, bins),
        () -> GpuArrays.histogram(onDevice, binsOnDevice));
  }

  private static Ways gather(Data data, int n) {
    float[] from = data.plainFloats(n);
    int[] indices = ints(n, n);
    float[] to = new float[n];
    FloatArray fromOnDevice = data.of(from);
    IntArray indicesOnDevice = data.of(indices);
    FloatArray toOnDevice = data.of(to);
    Runnable loop =
        () -> {
          for (int i = 0; i < to.length; i++) {
            to[i] = from[indices[i]];
          }
        };
    return new Ways(
        loop,
        () -> GpuArrays.gather(from, indices, to),
        () -> GpuArrays.gather(fromOnDevice, indicesOnDevice, toOnDevice));
  }

  private static Ways fill(Data data, int n) {
    float[] values = new float[n];
    FloatArray onDevice = data.of(values);
    return new Ways(
        () -> Arrays.fill(values, 1),
        () -> GpuArrays.fill(values, 1),
        () -> GpuArrays.fill(onDevice, 1));
  }
}
