package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.algorithms.VectorSearch.Metric;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Scratch;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Searches one block of queries and vectors at a time. A query's row of the block starts with its k
 * best so far, so the {@link TopK} of that row are its k best up to the block's end.
 *
 * @param block the most new scores that are held at once
 */
record Neighbours(Scoring scoring, Numbers<Float> scores, int[] indices, int k, int block) {
  static final int BLOCK = 1 << 24;

  static void launch(
      Object vectors,
      Object queries,
      Object scores,
      Object indices,
      int dimensions,
      int k,
      Metric metric,
      int block) {
    Objects.requireNonNull(metric);
    int vectorCount = count("vectors", Arguments.length(vectors), dimensions);
    int queryCount = count("queries", Arguments.length(queries), dimensions);
    if (k < 0 || k > Math.min(vectorCount, TopK.MOST)) {
      throw new IllegalArgumentException(
          "k is from 0 to "
              + Math.min(vectorCount, TopK.MOST)
              + " for "
              + vectorCount
              + " vectors, not "
              + k);
    }
    Arguments.checkHolds("scores", Arguments.length(scores), 1, queryCount, k);
    Arguments.checkHolds("indices", Arguments.length(indices), 1, queryCount, k);
    Arguments.checkApart(vectors, scores, indices);
    Arguments.checkApart(queries, scores, indices);
    Consumer<Scoring.Terms> search =
        terms ->
            Gpu.launch(
                () -> {
                  Scoring scoring = Scoring.of(vectors, queries, dimensions, metric, terms);
                  new Neighbours(scoring, Numbers.of(scores), Numbers.ints(indices), k, block)
                      .search(vectorCount, k == 0 ? 0 : queryCount);
                });
    if (metric == Metric.EUCLIDEAN) {
      search.accept(new Scoring.SquaredDifferences());
    } else {
      search.accept(new Scoring.Products());
    }
  }

  private static int count(String name, int length, int dimensions) {
    if (dimensions < 1 || length % dimensions != 0) {
      throw new IllegalArgumentException(
          name
              + " has "
              + length
              + " elements, which is not a whole number of vectors of "
              + dimensions);
    }
    return length / dimensions;
  }

  /** It is unchecked so that its own arrays are not cleared. */
  @Kernel(checked = false)
  private void search(int vectorCount, int queryCount) {
    // A row has room for the first k, and is long beside those that it carries over.
    int mostRows = Math.max(block / (16 * TopK.MOST), 1);
    for (int first = 0; first < queryCount; ) {
      int rows = Math.min(mostRows, queryCount - first);
      searchRows(first, rows, vectorCount);
      first += rows;
    }
  }

  private void searchRows(int firstQuery, int rows, int vectorCount) {
    // Whole tiles of the product, and aligned rows of scores, are the fastest.
    int mostWidth = Math.min(Math.max(block / rows & -TopK.MOST, TopK.MOST), vectorCount);
    int[] merits = Scratch.ints(rows * (k + mostWidth));
    int[] best = Scratch.ints(rows * k);
    int[] columns = Scratch.ints(rows * k);
    int out = firstQuery * k;
    for (int next = 0; next < vectorCount; ) {
      int start = next;
      int width = Math.min(mostWidth, vectorCount - start);
      int carried = start == 0 ? 0 : k;
      for (@Parallel int row = 0; row < rows; row++) {
        for (@Parallel int rank = 0; rank < carried; rank++) {
          merits[row * (carried + width) + rank] = best[row * k + rank];
        }
      }
      scoring.fill(new Scoring.Block(firstQuery, rows, start, width, merits, carried));
      new TopK<Integer>(Numbers.of(best), columns, k)
          .bySelection(Numbers.of(merits), rows, carried + width);
      for (@Parallel int i = 0; i < columns.length; i++) {
        int column = columns[i];
        columns[i] =
            column < carried ? indices[out + i / k * k + column] : start + column - carried;
      }
      for (@Parallel int i = 0; i < columns.length; i++) {
        indices[out + i] = columns[i];
        scores.set(out + i, scoring.scoreOf(best[i]));
      }
      next += width;
    }
  }
}
