package dev.merapi.samples;

import java.util.Arrays;

/**
 * A square matrix in compressed sparse rows.
 *
 * @param rowStarts where each row's entries begin, and last where they all end
 * @param columns each entry's column
 * @param values each entry's value
 */
public record SparseMatrix(int[] rowStarts, int[] columns, double[] values) {
  /** Returns the five-point Laplacian of a square grid whose border is held at zero. */
  public static SparseMatrix poisson(int side) {
    int rows = side * side;
    int[] rowStarts = new int[rows + 1];
    int[] columns = new int[5 * rows];
    double[] values = new double[5 * rows];
    int entries = 0;
    for (int row = 0; row < rows; row++) {
      int left = row % side > 0 ? row - 1 : -1;
      int right = row % side < side - 1 ? row + 1 : -1;
      for (int column : new int[] {row - side, left, row, right, row + side}) {
        if (column >= 0 && column < rows) {
          columns[entries] = column;
          values[entries++] = column == row ? 4 : -1;
        }
      }
      rowStarts[row + 1] = entries;
    }
    return new SparseMatrix(
        rowStarts, Arrays.copyOf(columns, entries), Arrays.copyOf(values, entries));
  }

  /** Returns one element of this matrix times {@code vector}. */
  public double rowTimes(int row, double[] vector) {
    double sum = 0;
    for (int entry = rowStarts[row]; entry < rowStarts[row + 1]; entry++) {
      sum += values[entry] * vector[columns[entry]];
    }
    return sum;
  }
}
