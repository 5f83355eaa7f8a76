package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;

/**
 * Products and transposes of row-major matrices. Sums may be reordered and fused.
 *
 * <p>A plain array of halves is a {@code short[]} of the bits that {@link
 * dev.merapi.kernel.Half#fromFloat} gives.
 *
 * <p>An array that is shorter than its matrix, or an output that overlaps an input, gets an {@link
 * IllegalArgumentException}. Elements after a matrix's end are left alone.
 */
public final class Matrices {
  private Matrices() {}

  /** Overwrites {@code c} with {@code a}, which is m by k, times {@code b}, which is k by n. */
  public static void multiply(float[] a, float[] b, float[] c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** As {@link #multiply(float[], float[], float[], int, int, int)}. */
  public static void multiply(double[] a, double[] b, double[] c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** As {@link #multiply(float[], float[], float[], int, int, int)}. */
  public static void multiply(FloatArray a, FloatArray b, FloatArray c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** As {@link #multiply(float[], float[], float[], int, int, int)}. */
  public static void multiply(DoubleArray a, DoubleArray b, DoubleArray c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** As {@link #multiply(float[], float[], float[], int, int, int)}, from halves. */
  public static void multiply(HalfArray a, HalfArray b, FloatArray c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** As {@link #multiply(float[], float[], float[], int, int, int)}, from halves' bits. */
  public static void multiply(short[] a, short[] b, float[] c, int m, int n, int k) {
    multiply(a, b, c, Product.of(m, n, k));
  }

  /** Overwrites {@code c} with a product whose operands may be transposed, or come in batches. */
  public static void multiply(float[] a, float[] b, float[] c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** As {@link #multiply(float[], float[], float[], Product)}. */
  public static void multiply(double[] a, double[] b, double[] c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** As {@link #multiply(float[], float[], float[], Product)}. */
  public static void multiply(FloatArray a, FloatArray b, FloatArray c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** As {@link #multiply(float[], float[], float[], Product)}. */
  public static void multiply(DoubleArray a, DoubleArray b, DoubleArray c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** As {@link #multiply(float[], float[], float[], Product)}, from halves. */
  public static void multiply(HalfArray a, HalfArray b, FloatArray c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** As {@link #multiply(float[], float[], float[], Product)}, from halves' bits. */
  public static void multiply(short[] a, short[] b, float[] c, Product product) {
    Multiplication.run(a, b, c, product);
  }

  /** Overwrites {@code y} with {@code a} times {@code x}. */
  public static void multiplyVector(float[] a, float[] x, float[] y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /** As {@link #multiplyVector(float[], float[], float[], int, int)}. */
  public static void multiplyVector(double[] a, double[] x, double[] y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /** As {@link #multiplyVector(float[], float[], float[], int, int)}. */
  public static void multiplyVector(
      FloatArray a, FloatArray x, FloatArray y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /** As {@link #multiplyVector(float[], float[], float[], int, int)}. */
  public static void multiplyVector(
      DoubleArray a, DoubleArray x, DoubleArray y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /** As {@link #multiplyVector(float[], float[], float[], int, int)}, from halves. */
  public static void multiplyVector(HalfArray a, HalfArray x, FloatArray y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /** As {@link #multiplyVector(float[], float[], float[], int, int)}, from halves' bits. */
  public static void multiplyVector(short[] a, short[] x, float[] y, int rows, int columns) {
    multiply(a, x, y, rows, 1, columns);
  }

  /**
   * Overwrites {@code y} with a matrix in compressed sparse rows times {@code x}. Row i has the
   * entries from {@code rowStarts[i]} up to {@code rowStarts[i + 1]}, each with a column and a
   * value.
   *
   * @throws ArrayIndexOutOfBoundsException if {@code x} has no such column
   */
  public static void multiplySparse(
      int[] rowStarts, int[] columns, float[] values, float[] x, float[] y) {
    Gpu.launch(() -> SparseProduct.run(rowStarts, columns, values, x, y));
  }

  /** As {@link #multiplySparse(int[], int[], float[], float[], float[])}. */
  public static void multiplySparse(
      int[] rowStarts, int[] columns, double[] values, double[] x, double[] y) {
    Gpu.launch(() -> SparseProduct.run(rowStarts, columns, values, x, y));
  }

  /** As {@link #multiplySparse(int[], int[], float[], float[], float[])}. */
  public static void multiplySparse(
      IntArray rowStarts, IntArray columns, FloatArray values, FloatArray x, FloatArray y) {
    Gpu.launch(() -> SparseProduct.run(rowStarts, columns, values, x, y));
  }

  /** As {@link #multiplySparse(int[], int[], float[], float[], float[])}. */
  public static void multiplySparse(
      IntArray rowStarts, IntArray columns, DoubleArray values, DoubleArray x, DoubleArray y) {
    Gpu.launch(() -> SparseProduct.run(rowStarts, columns, values, x, y));
  }

  /** Overwrites {@code to} with the transpose of {@code from}, which has these rows and columns. */
  public static void transpose(float[] from, float[] to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }

  /** As {@link #transpose(float[], float[], int, int)}. */
  public static void transpose(double[] from, double[] to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }

  /** As {@link #transpose(float[], float[], int, int)}. */
  public static void transpose(FloatArray from, FloatArray to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }

  /** As {@link #transpose(float[], float[], int, int)}. */
  public static void transpose(DoubleArray from, DoubleArray to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }

  /** As {@link #transpose(float[], float[], int, int)}, for halves. */
  public static void transpose(HalfArray from, HalfArray to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }

  /** As {@link #transpose(float[], float[], int, int)}, for halves' bits. */
  public static void transpose(short[] from, short[] to, int rows, int columns) {
    Gpu.launch(() -> Moves.transpose(from, to, rows, columns));
  }
}
