package dev.merapi.algorithms;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;

/**
 * Exact nearest neighbours: every query is compared with every vector. Sums may be reordered and
 * fused.
 *
 * <p>An array holds whole vectors, one after another. A plain array of halves is a {@code short[]}
 * of the bits that {@link dev.merapi.kernel.Half#fromFloat} gives.
 */
public final class VectorSearch {
  /** How near a vector is to a query. */
  public enum Metric {
    /** The greatest is the nearest. */
    DOT_PRODUCT,
    /** The cosine of the angle, or 0 for a vector of zeros. The greatest is the nearest. */
    COSINE,
    /** The distance. The least is the nearest. */
    EUCLIDEAN
  }

  private VectorSearch() {}

  /**
   * Finds the k nearest vectors to each query. The outputs get a row of k for each, the nearest
   * first. Of equal scores the earlier vector comes first, and NaN comes last.
   *
   * @param k at most 1,024, and at most the number of vectors
   * @throws IllegalArgumentException if the sizes do not fit, or an output overlaps another array
   */
  public static void nearest(
      float[] vectors,
      float[] queries,
      float[] scores,
      int[] indices,
      int dimensions,
      int k,
      Metric metric) {
    Neighbours.launch(vectors, queries, scores, indices, dimensions, k, metric, Neighbours.BLOCK);
  }

  /** As {@link #nearest(float[], float[], float[], int[], int, int, Metric)}. */
  public static void nearest(
      FloatArray vectors,
      FloatArray queries,
      FloatArray scores,
      IntArray indices,
      int dimensions,
      int k,
      Metric metric) {
    Neighbours.launch(vectors, queries, scores, indices, dimensions, k, metric, Neighbours.BLOCK);
  }

  /** As {@link #nearest(float[], float[], float[], int[], int, int, Metric)}, from halves. */
  public static void nearest(
      HalfArray vectors,
      HalfArray queries,
      FloatArray scores,
      IntArray indices,
      int dimensions,
      int k,
      Metric metric) {
    Neighbours.launch(vectors, queries, scores, indices, dimensions, k, metric, Neighbours.BLOCK);
  }

  /** As {@link #nearest(float[], float[], float[], int[], int, int, Metric)}, from halves' bits. */
  public static void nearest(
      short[] vectors,
      short[] queries,
      float[] scores,
      int[] indices,
      int dimensions,
      int k,
      Metric metric) {
    Neighbours.launch(vectors, queries, scores, indices, dimensions, k, metric, Neighbours.BLOCK);
  }
}
