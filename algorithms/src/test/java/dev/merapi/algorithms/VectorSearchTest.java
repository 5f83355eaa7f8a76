package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.merapi.Gpu;
import dev.merapi.algorithms.VectorSearch.Metric;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VectorSearchTest {
  private static final int DIMENSIONS = 19;

  private final Random random = new Random(4);

  /** Small whole numbers, so that sums are exact in any order, and many are equal. */
  private float[] vectors(int count) {
    float[] values = new float[count * DIMENSIONS];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(7) - 3;
    }
    return values;
  }

  private static double score(Metric metric, float[] a, int i, float[] b, int j) {
    if (metric == Metric.COSINE) {
      Metric dot = Metric.DOT_PRODUCT;
      return score(dot, a, i, b, j) / Math.sqrt(score(dot, a, i, a, i) * score(dot, b, j, b, j));
    }
    double sum = 0;
    for (int term = 0; term < DIMENSIONS; term++) {
      double x = a[i * DIMENSIONS + term];
      double y = b[j * DIMENSIONS + term];
      sum += metric == Metric.EUCLIDEAN ? (x - y) * (x - y) : x * y;
    }
    return metric == Metric.EUCLIDEAN ? Math.sqrt(sum) : sum;
  }

  /** Small blocks, so that there are several of five queries, one of one, and two of vectors. */
  @ParameterizedTest
  @EnumSource
  void matchesASortOfAllTheScores(Metric metric) {
    int count = 17_000;
    int queryCount = 6;
    int k = 20;
    float[] vectors = vectors(count);
    float[] queries = vectors(queryCount);
    float[] scores = new float[queryCount * k];
    int[] indices = new int[scores.length];
    Neighbours.launch(vectors, queries, scores, indices, DIMENSIONS, k, metric, 5 << 14);
    int sign = metric == Metric.EUCLIDEAN ? 1 : -1;
    for (int query = 0; query < queryCount; query++) {
      int row = query;
      double[] all = new double[count];
      Arrays.setAll(all, j -> score(metric, queries, row, vectors, j));
      int[] order = GroupingTest.order(count, Comparator.comparingDouble(j -> sign * all[j]));
      for (int rank = 0; rank < k; rank++) {
        assertThat((double) scores[row * k + rank]).isCloseTo(all[order[rank]], within(1e-5));
        assertThat(all[indices[row * k + rank]]).isCloseTo(all[order[rank]], within(1e-5));
      }
      if (metric != Metric.COSINE) {
        assertThat(Arrays.copyOfRange(indices, row * k, row * k + k))
            .isEqualTo(Arrays.copyOf(order, k));
      }
    }
  }

  @Test
  void nanComesLastAndZerosHaveNoAngle() {
    try (HalfArray halves = Gpu.halves(new float[] {2, 0, Float.NaN, 1, -4, 0, 0, 0, 8, 0});
        FloatArray scores = Gpu.floats(4);
        IntArray indices = Gpu.ints(4)) {
      VectorSearch.nearest(
          halves.slice(2, 10), halves.slice(0, 2), scores, indices, 2, 4, Metric.COSINE);
      assertThat(indices.toArray()).containsExactly(3, 2, 1, 0);
      assertThat(scores.toArray()).isEqualTo(new float[] {1, 0, -1, Float.NaN});
    }
  }

  @Test
  void isPartOfAKernelThatCallsIt() {
    float[] vectors = {0, 0, 3, 4, 9, 9};
    float[] distances = new float[2];
    int second =
        Gpu.launch(
            () -> {
              int[] indices = new int[2];
              VectorSearch.nearest(
                  vectors, new float[2], distances, indices, 2, 2, Metric.EUCLIDEAN);
              return indices[1];
            });
    assertThat(second).isEqualTo(1);
    assertThat(distances).containsExactly(0, 5);
  }

  @Test
  void refusesSizesThatDoNotFit() {
    float[] six = new float[6];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VectorSearch.nearest(six, six, six, new int[6], 4, 1, Metric.COSINE))
        .withMessage("vectors has 6 elements, which is not a whole number of vectors of 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VectorSearch.nearest(six, six, six, new int[6], 3, 3, Metric.COSINE))
        .withMessage("k is from 0 to 2 for 2 vectors, not 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VectorSearch.nearest(six, six, six, new int[6], 3, 2, Metric.COSINE))
        .withMessageContaining("overlaps");
  }
}
