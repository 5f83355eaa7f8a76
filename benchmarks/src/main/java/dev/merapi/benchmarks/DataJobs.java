package dev.merapi.benchmarks;

import dev.merapi.algorithms.GpuArrays;
import dev.merapi.algorithms.Matrices;
import dev.merapi.algorithms.VectorSearch;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The algorithms that order, group, select and search data, beside CUB and cuSPARSE. */
final class DataJobs {
  private static final int K = 10;
  private static final int RUN = 100;
  private static final int DIMENSIONS = 768;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("arg-sort", DataJobs::argSort, 101, 1 << 26),
          Workload.of("sort-descending", DataJobs::sortDescending, 101, 1 << 26),
          Workload.of("filter-indices", DataJobs::filterIndices, 101, 1 << 26),
          Workload.of("distinct", DataJobs::distinct, 101, 1 << 26),
          Workload.of("reduce-by-key", DataJobs::reduceByKey, 301, 1 << 26),
          Workload.of("median", DataJobs::median, 101, 1 << 26),
          Workload.of("top-k", DataJobs::topK, 301, 1 << 26),
          Workload.of("sparse", DataJobs::sparse, 101, 1 << 21).within(1e-4),
          Workload.of("nearest-1", (data, n) -> nearest(data, n, 1), 31, 1_000_000)
              .within(1e-4)
              .withoutCuda(),
          Workload.of("nearest-32", (data, n) -> nearest(data, n, 32), 31, 1_000_000)
              .within(1e-4)
              .withoutCuda(),
          Workload.of("nearest-1000", (data, n) -> nearest(data, n, 1000), 11, 1_000_000)
              .within(1e-4)
              .withoutCuda());

  private DataJobs() {}

  private static int[] sorted(IntArray values) {
    int[] copy = values.asArray().clone();
    Arrays.parallelSort(copy);
    return copy;
  }

  private static void store(IntStream values, IntArray to) {
    int[] all = values.toArray();
    System.arraycopy(all, 0, to.asArray(), 0, all.length);
  }

  private static Job argSort(Data data, int n) {
    IntArray keys = data.of(Library.keys(n));
    IntArray indices = data.result(data.of(new int[n]));
    return Job.calling(() -> GpuArrays.argSort(keys, indices))
        .beside(() -> Library.sortWithIndices(keys.asArray().clone(), indices.asArray()));
  }

  private static Job sortDescending(Data data, int n) {
    IntArray original = data.of(Library.keys(n));
    IntArray keys = data.result(data.of(Library.keys(n)));
    return Job.calling(() -> GpuArrays.sortDescending(keys))
        .resetBy(() -> data.copy(original, keys))
        .beside(
            () -> {
              int[] ascending = sorted(keys);
              Arrays.parallelSetAll(keys.asArray(), i -> ascending[n - 1 - i]);
            });
  }

  /** Keeps about half. */
  private static Job filterIndices(Data data, int n) {
    IntArray values = data.ints(n, 16);
    IntArray indices = data.result(data.of(new int[n]));
    return Job.calling(() -> GpuArrays.filterIndices(values, indices, value -> value >= 8))
        .beside(
            () -> {
              int[] plain = values.asArray();
              store(IntStream.range(0, n).parallel().filter(i -> plain[i] >= 8), indices);
            });
  }

  private static Job distinct(Data data, int n) {
    IntArray values = data.of(Library.keys(n));
    IntArray kept = data.result(data.of(new int[n]));
    return Job.calling(() -> GpuArrays.distinct(values, kept))
        .beside(
            () -> {
              int[] all = sorted(values);
              IntStream firsts = IntStream.range(0, n).filter(i -> i == 0 || all[i - 1] != all[i]);
              store(firsts.parallel().map(i -> all[i]), kept);
            });
  }

  /** The keys are sorted, as CUB needs them. */
  private static Job reduceByKey(Data data, int n) {
    int runs = (n - 1) / RUN + 1;
    IntArray keys = data.of(IntStream.range(0, n).map(i -> i / RUN).toArray());
    IntArray values = data.ints(n, 16);
    IntArray distinct = data.result(data.of(new int[runs]));
    IntArray totals = data.result(data.of(new int[runs]));
    return Job.calling(() -> GpuArrays.reduceByKey(keys, values, distinct, totals, Integer::sum))
        .besideRows(
            runs,
            run -> {
              distinct.asArray()[run] = run;
              totals.asArray()[run] =
                  Arrays.stream(values.asArray(), run * RUN, Math.min(run * RUN + RUN, n)).sum();
            });
  }

  private static Job median(Data data, int n) {
    IntArray values = data.of(Library.keys(n));
    int[] median = data.result(new int[1]);
    return Job.calling(() -> median[0] = GpuArrays.select(values, n / 2))
        .beside(() -> median[0] = sorted(values)[n / 2]);
  }

  private static Job topK(Data data, int n) {
    IntArray values = data.of(Library.keys(n));
    IntArray top = data.result(data.of(new int[K]));
    IntArray indices = data.of(new int[K]);
    return Job.calling(() -> GpuArrays.topK(values, top, indices, K))
        .beside(
            () -> {
              int[] all = sorted(values);
              Arrays.setAll(top.asArray(), rank -> all[n - 1 - rank]);
            });
  }

  /** A square matrix whose rows each have entries in so many random columns. */
  private static Job sparse(Data data, int n) {
    int each = 32;
    IntArray starts = data.of(IntStream.rangeClosed(0, n).map(row -> row * each).toArray());
    IntArray columns = data.ints(n * each, n);
    FloatArray values = data.floats(n * each);
    FloatArray x = data.floats(n);
    FloatArray y = data.result(data.of(new float[n]));
    return Job.calling(() -> Matrices.multiplySparse(starts, columns, values, x, y))
        .besideRows(
            n,
            row -> {
              int[] at = columns.asArray();
              float[] a = values.asArray();
              float[] b = x.asArray();
              float sum = 0;
              for (int entry = row * each; entry < (row + 1) * each; entry++) {
                sum += a[entry] * b[at[entry]];
              }
              y.asArray()[row] = sum;
            });
  }

  private static Job nearest(Data data, int n, int count) {
    FloatArray vectors = data.floats(n * DIMENSIONS);
    FloatArray queries = data.floats(count * DIMENSIONS);
    FloatArray scores = data.result(data.of(new float[count * K]));
    IntArray indices = data.of(new int[count * K]);
    VectorSearch.Metric metric = VectorSearch.Metric.DOT_PRODUCT;
    return Job.calling(
            () -> VectorSearch.nearest(vectors, queries, scores, indices, DIMENSIONS, K, metric))
        .besideSampledRows(
            count, query -> search(vectors.asArray(), queries.asArray(), query, scores.asArray()));
  }

  private static void search(float[] vectors, float[] queries, int query, float[] scores) {
    float[] all = new float[vectors.length / DIMENSIONS];
    for (int i = 0; i < all.length; i++) {
      for (int term = 0; term < DIMENSIONS; term++) {
        all[i] += vectors[i * DIMENSIONS + term] * queries[query * DIMENSIONS + term];
      }
    }
    Arrays.sort(all);
    for (int rank = 0; rank < K; rank++) {
      scores[query * K + rank] = all[all.length - 1 - rank];
    }
  }
}
