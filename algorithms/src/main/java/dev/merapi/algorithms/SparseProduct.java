package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** The product of a matrix in compressed sparse rows with a vector. */
final class SparseProduct {
  private SparseProduct() {}

  /** It has no fast arithmetic, under which a GPU may give an empty row the sum -0.0. */
  @Kernel
  static <T> void run(
      Object startArray, Object columnArray, Object valueArray, Object xArray, Object yArray) {
    Arguments.checkApart(valueArray, yArray);
    Arguments.checkApart(xArray, yArray);
    int[] starts = Numbers.ints(startArray);
    int[] columns = Numbers.ints(columnArray);
    Numbers<T> values = Numbers.of(valueArray);
    Numbers<T> x = Numbers.of(xArray);
    Numbers<T> y = Numbers.of(yArray);
    Arguments.checkSameLength("columns and values", columns.length, values.length());
    if (starts.length - 1 != y.length()) {
      throw new IllegalArgumentException(
          "rowStarts has "
              + starts.length
              + " elements, and needs one more than y's "
              + y.length());
    } else if (Fallback.applies()) {
      JvmProduct.sparse(starts, columns, valueArray, xArray, yArray);
      return;
    }
    for (@Parallel int row = 0; row < y.length(); row++) {
      int start = starts[row];
      int count = countEntries(starts, row, columns.length);
      y.set(row, y.sum(count, i -> y.multiply(values.get(start + i), x.get(columns[start + i]))));
    }
  }

  static int countEntries(int[] starts, int row, int all) {
    int start = starts[row];
    int end = starts[row + 1];
    if (start < 0 || end < start || end > all) {
      throw new IllegalArgumentException(
          "Row " + row + " cannot run from " + start + " to " + end + " among " + all + " entries");
    }
    return end - start;
  }
}
