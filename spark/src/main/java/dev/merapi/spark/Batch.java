package dev.merapi.spark;

import java.util.Map;

/**
 * Some rows of a partition, as one array for each column that a {@link ColumnKernel} reads or
 * writes. Those to write start as zeros, and changes to the others are dropped.
 *
 * <p>Asking for another column, or for the wrong type, is an {@link IllegalArgumentException}.
 */
public final class Batch {
  private final int size;
  private final Map<String, Object> arrays;

  Batch(int size, Map<String, Object> arrays) {
    this.size = size;
    this.arrays = arrays;
  }

  /** Returns the length of every array, which is at least 1. */
  public int size() {
    return size;
  }

  /** Returns a column of {@code BooleanType}. */
  public boolean[] booleans(String column) {
    return array(column, boolean[].class);
  }

  /** Returns a column of {@code ByteType}. */
  public byte[] bytes(String column) {
    return array(column, byte[].class);
  }

  /** Returns a column of {@code ShortType}. */
  public short[] shorts(String column) {
    return array(column, short[].class);
  }

  /** Returns a column of {@code IntegerType}. */
  public int[] ints(String column) {
    return array(column, int[].class);
  }

  /** Returns a column of {@code LongType}. */
  public long[] longs(String column) {
    return array(column, long[].class);
  }

  /** Returns a column of {@code FloatType}. */
  public float[] floats(String column) {
    return array(column, float[].class);
  }

  /** Returns a column of {@code DoubleType}. */
  public double[] doubles(String column) {
    return array(column, double[].class);
  }

  <A> A array(String column, Class<A> type) {
    Object array = arrays.get(column);
    if (array == null) {
      throw new IllegalArgumentException(
          "The batch has no column %s, only %s. Name it with reading() or writing()."
              .formatted(column, arrays.keySet()));
    }
    if (!type.isInstance(array)) {
      throw new IllegalArgumentException(
          "The column %s is a %s, not a %s"
              .formatted(column, array.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(array);
  }
}
