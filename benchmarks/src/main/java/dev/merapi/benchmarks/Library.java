package dev.merapi.benchmarks;

import dev.merapi.algorithms.GpuArrays;
import dev.merapi.algorithms.Matrices;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The ready-made algorithms, beside CUB and cuBLAS, and beside the JDK's own where it has them. */
final class Library {
  private static final int THIN = 16;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("prefix-sum", Library::prefixSum, 5003, 1000, 1_000_003, 1 << 26),
          Workload.of("filter", Library::filter, 5003, 1_000_003, 1 << 26),
          Workload.of(
              "sort", (data, n) -> sort(data, keys(n)), 3001, 1000, 30_000, 1_000_003, 1 << 26),
          Workload.of("sort-skewed", (data, n) -> sort(data, skewedKeys(n)), 101, 1 << 26),
          Workload.of("sort-pairs", Library::sortPairs, 101, 1 << 26),
          Workload.of("sort-with-copies", Library::sortWithCopies, 101, 1 << 26),
          Workload.of("gemv", (data, n) -> multiply(data, n, 1), 67, 1001, 8192).within(1e-4),
          Workload.of("gemm", (data, n) -> multiply(data, n, n), 37, 1001, 4096).within(1e-4),
          Workload.of("gemm-thin", (data, n) -> multiply(data, n, THIN), 37, 8192).within(1e-4),
          Workload.of("gemm-half", Library::multiplyHalves, 37, 1001, 4096).within(1e-3));

  private Library() {}

  private static Job prefixSum(Data data, int n) {
    IntArray values = data.result(data.ints(n, 16));
    return Job.calling(() -> GpuArrays.prefixSum(values))
        .beside(() -> Arrays.parallelPrefix(values.asArray(), Integer::sum));
  }

  /** Keeps about half. */
  private static Job filter(Data data, int n) {
    IntArray values = data.ints(n, 16);
    IntArray kept = data.result(data.of(new int[n]));
    return Job.calling(() -> GpuArrays.filter(values, kept, value -> value >= 8))
        .beside(
            () -> {
              int[] passed =
                  IntStream.of(values.asArray()).parallel().filter(value -> value >= 8).toArray();
              System.arraycopy(passed, 0, kept.asArray(), 0, passed.length);
            });
  }

  static int[] keys(int n) {
    return IntStream.range(0, n).parallel().map(i -> Data.noise(0, i) * 0x9E3779B9).toArray();
  }

  /** Most keys are small, and many are equal. */
  private static int[] skewedKeys(int n) {
    return IntStream.of(keys(n)).parallel().map(key -> key >>> (key | 16)).toArray();
  }

  private static Job sort(Data data, int[] unsorted) {
    IntArray original = data.of(unsorted);
    IntArray keys = data.result(data.of(unsorted.clone()));
    return Job.calling(() -> GpuArrays.sort(keys))
        .resetBy(() -> data.copy(original, keys))
        .beside(() -> Arrays.parallelSort(keys.asArray()));
  }

  private static Job sortPairs(Data data, int n) {
    int[] unsorted = keys(n);
    IntArray original = data.of(unsorted);
    IntArray keys = data.result(data.of(unsorted.clone()));
    IntArray values = data.result(data.of(IntStream.range(0, n).toArray()));
    return Job.calling(() -> GpuArrays.sort(keys, values))
        .resetBy(() -> data.copy(original, keys))
        .beside(() -> sortWithIndices(keys.asArray(), values.asArray()));
  }

  static void sortWithIndices(int[] keys, int[] indices) {
    long[] pairs = new long[keys.length];
    Arrays.parallelSetAll(pairs, i -> (long) keys[i] << Integer.SIZE | i);
    Arrays.parallelSort(pairs);
    Arrays.parallelSetAll(keys, i -> (int) (pairs[i] >> Integer.SIZE));
    Arrays.parallelSetAll(indices, i -> (int) pairs[i]);
  }

  private static Job sortWithCopies(Data data, int n) {
    int[] original = keys(n);
    int[] keys = data.result(original.clone());
    return Job.calling(() -> GpuArrays.sort(keys))
        .resetBy(() -> System.arraycopy(original, 0, keys, 0, n))
        .beside(() -> Arrays.parallelSort(keys));
  }

  /** A square matrix times one of so many columns. */
  private static Job multiply(Data data, int n, int columns) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * columns);
    FloatArray c = data.result(data.of(new float[n * columns]));
    return Job.calling(() -> Matrices.multiply(a, b, c, n, columns, n))
        .besideSampledRows(
            n,
            i -> MatrixContests.productRow(a.asArray(), b.asArray(), c.asArray(), n, columns, i));
  }

  private static Job multiplyHalves(Data data, int n) {
    HalfArray a = data.halves(n * n);
    HalfArray b = data.halves(n * n);
    FloatArray c = data.result(data.of(new float[n * n]));
    return Job.calling(() -> Matrices.multiply(a, b, c, n, n, n))
        .besideSampledRows(
            n, i -> MatrixContests.productRow(a.toArray(), b.toArray(), c.asArray(), n, n, i));
  }
}
