package dev.merapi.kernel;

/** How a matrix lies in an array, given an offset and a stride. */
public enum Layout {
  /** Element (i, j) is at {@code offset + i * stride + j}. */
  ROW_MAJOR,
  /** Element (i, j) is at {@code offset + j * stride + i}. */
  COLUMN_MAJOR
}
