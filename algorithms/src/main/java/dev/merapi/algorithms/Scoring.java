package dev.merapi.algorithms;

import dev.merapi.algorithms.VectorSearch.Metric;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/**
 * Compares queries with vectors, in plain loops that the translator tiles. It gives each pair a
 * merit: an int that is greater the nearer they are, and least for NaN.
 *
 * <p>A distance is summed from differences, since the usual expansion into products cancels to
 * noise just where the vectors are near.
 *
 * @param vectorScales for the cosine, one over the length of each vector
 */
record Scoring(
    Operand vectors,
    Operand queries,
    int dimensions,
    Metric metric,
    Terms terms,
    float[] vectorScales,
    float[] queryScales) {
  /** Up to so many queries, reading the vectors takes longer than the arithmetic. */
  private static final int FEW_QUERIES = 3;

  /**
   * Some queries and vectors, and a row of merits for each query, in which they follow a margin.
   */
  record Block(int firstQuery, int rows, int firstVector, int width, int[] merits, int margin) {
    void set(int row, int column, int merit) {
      merits[row * (margin + width) + margin + column] = merit;
    }
  }

  /**
   * What a score adds up. Each way is a class, so that a launch is translated for just that way.
   */
  interface Terms {
    float of(float a, float b);
  }

  record Products() implements Terms {
    @Override
    public float of(float a, float b) {
      return a * b;
    }
  }

  record SquaredDifferences() implements Terms {
    @Override
    public float of(float a, float b) {
      return (a - b) * (a - b);
    }
  }

  /** Floats or halves, read without boxes. */
  @FunctionalInterface
  interface Operand {
    float get(int index);

    static Operand of(Object array) {
      if (Halves.areIn(array)) {
        return Halves.of(array)::get;
      }
      float[] floats = ((Numbers.Floats) Numbers.<Float>of(array)).array();
      return index -> floats[index];
    }
  }

  static Scoring of(
      Object vectorArray, Object queryArray, int dimensions, Metric metric, Terms terms) {
    Operand vectors = Operand.of(vectorArray);
    Operand queries = Operand.of(queryArray);
    boolean scales = metric == Metric.COSINE;
    return new Scoring(
        vectors,
        queries,
        dimensions,
        metric,
        terms,
        scales(vectors, scales ? Arguments.length(vectorArray) / dimensions : 0, dimensions),
        scales(queries, scales ? Arguments.length(queryArray) / dimensions : 0, dimensions));
  }

  @Kernel
  private static float[] scales(Operand vectors, int count, int dimensions) {
    float[] scales = new float[count];
    for (@Parallel int i = 0; i < count; i++) {
      @Reduce float sum = 0;
      for (@Parallel int term = 0; term < dimensions; term++) {
        float value = vectors.get(i * dimensions + term);
        sum += value * value;
      }
      scales[i] = sum == 0 ? 0 : 1 / (float) Math.sqrt(sum);
    }
    return scales;
  }

  void fill(Block block) {
    if (block.rows() <= FEW_QUERIES || Fallback.applies()) {
      byTeams(block);
    } else {
      byTiles(block);
    }
  }

  @Kernel(fastMath = true, checked = false)
  private void byTeams(Block block) {
    for (@Parallel int column = 0; column < block.width(); column++) {
      for (@Parallel int row = 0; row < block.rows(); row++) {
        @Reduce float sum = 0;
        for (@Parallel int term = 0; term < dimensions; term++) {
          sum += term(block, row, column, term);
        }
        block.set(row, column, merit(block, row, column, sum));
      }
    }
  }

  @Kernel(fastMath = true, checked = false)
  private void byTiles(Block block) {
    for (@Parallel int row = 0; row < block.rows(); row++) {
      for (@Parallel int column = 0; column < block.width(); column++) {
        float sum = 0;
        for (int term = 0; term < dimensions; term++) {
          sum += term(block, row, column, term);
        }
        block.set(row, column, merit(block, row, column, sum));
      }
    }
  }

  private float term(Block block, int row, int column, int term) {
    float a = queries.get((block.firstQuery() + row) * dimensions + term);
    float b = vectors.get((block.firstVector() + column) * dimensions + term);
    return terms.of(a, b);
  }

  /** It works on the bits, where fast arithmetic cannot lose a NaN. Both zeros give 0. */
  private int merit(Block block, int row, int column, float sum) {
    float score =
        metric == Metric.COSINE
            ? sum
                * queryScales[block.firstQuery() + row]
                * vectorScales[block.firstVector() + column]
            : sum;
    int bits = Float.floatToRawIntBits(score);
    int magnitude = bits & Integer.MAX_VALUE;
    int merit = bits < 0 || metric == Metric.EUCLIDEAN ? -magnitude : magnitude;
    return magnitude > Float.floatToRawIntBits(Float.POSITIVE_INFINITY) ? Integer.MIN_VALUE : merit;
  }

  float scoreOf(int merit) {
    float magnitude =
        merit == Integer.MIN_VALUE ? Float.NaN : Float.intBitsToFloat(Math.abs(merit));
    if (metric == Metric.EUCLIDEAN) {
      return (float) Math.sqrt(magnitude);
    }
    return merit < 0 ? -magnitude : magnitude;
  }
}
