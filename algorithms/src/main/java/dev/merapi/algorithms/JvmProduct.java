package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** The matrix products of the {@link Fallback}, whose inner loops run along the rows of b. */
final class JvmProduct {
  private JvmProduct() {}

  @Kernel
  static void run(Object a, Object b, Object c, Product p) {
    Rows rows = rows(a, p.batches() * p.m() * p.k(), b, p.batches() * p.k() * p.n(), c);
    int count = p.n() == 0 ? 0 : p.batches() * p.m();
    for (@Parallel int row = 0; row < count; row++) {
      multiplyRow(rows, p, row);
    }
  }

  static void sparse(int[] starts, int[] columns, Object a, Object x, Object y) {
    Rows rows = rows(a, Arguments.length(a), x, Arguments.length(x), y);
    for (int row = 0; row < starts.length - 1; row++) {
      rows.sparseDot(
          starts[row], SparseProduct.countEntries(starts, row, columns.length), columns, row);
    }
  }

  private static Rows rows(Object a, int lefts, Object b, int rights, Object c) {
    Object result = Numbers.of(c);
    return result instanceof Numbers.Floats sums
        ? new FloatRows(floats(a, lefts), floats(b, rights), sums.array())
        : new DoubleRows(doubles(a), doubles(b), doubles(c));
  }

  private static void multiplyRow(Rows rows, Product p, int row) {
    int batch = row / p.m();
    int left = p.aTransposed() ? batch * p.m() * p.k() + row % p.m() : row * p.k();
    int step = p.aTransposed() ? p.m() : 1;
    int right = batch * p.k() * p.n();
    if (p.bTransposed() || p.n() == 1) {
      for (int j = 0; j < p.n(); j++) {
        rows.dot(left, step, right + j * p.k(), p.k(), row * p.n() + j);
      }
    } else {
      rows.combine(left, step, right, p.k(), p.n(), row * p.n());
    }
  }

  private static float[] floats(Object array, int length) {
    if (!Halves.areIn(array)) {
      return ((Numbers.Floats) Numbers.<Float>of(array)).array();
    }
    Halves halves = Halves.of(array);
    float[] floats = new float[length];
    for (int i = 0; i < length; i++) {
      floats[i] = halves.get(i);
    }
    return floats;
  }

  private static double[] doubles(Object array) {
    return ((Numbers.Doubles) Numbers.<Double>of(array)).array();
  }

  /** Takes k terms of a, from {@code left} on and {@code step} apart. */
  private interface Rows {
    /** Stores their product with one row of b. */
    void dot(int left, int step, int right, int k, int to);

    /** As {@link #dot}, for adjacent terms, and the elements of b that their columns name. */
    void sparseDot(int left, int k, int[] columns, int to);

    /** Stores the sum of k rows of b, each n long, weighted by them. */
    void combine(int left, int step, int right, int k, int n, int to);
  }

  private record FloatRows(float[] a, float[] b, float[] c) implements Rows {
    @Override
    public void dot(int left, int step, int right, int k, int to) {
      float sum = 0;
      for (int term = 0; term < k; term++) {
        sum += a[left + term * step] * b[right + term];
      }
      c[to] = sum;
    }

    @Override
    public void sparseDot(int left, int k, int[] columns, int to) {
      float sum = 0;
      for (int entry = left; entry < left + k; entry++) {
        sum += a[entry] * b[columns[entry]];
      }
      c[to] = sum;
    }

    @Override
    public void combine(int left, int step, int right, int k, int n, int to) {
      float[] sums = new float[n];
      for (int term = 0; term < k; term++) {
        addScaled(sums, a[left + term * step], b, right + term * n);
      }
      System.arraycopy(sums, 0, c, to, n);
    }

    private static void addScaled(float[] sums, float weight, float[] rows, int start) {
      for (int j = 0; j < sums.length; j++) {
        sums[j] += weight * rows[start + j];
      }
    }
  }

  private record DoubleRows(double[] a, double[] b, double[] c) implements Rows {
    @Override
    public void dot(int left, int step, int right, int k, int to) {
      double sum = 0;
      for (int term = 0; term < k; term++) {
        sum += a[left + term * step] * b[right + term];
      }
      c[to] = sum;
    }

    @Override
    public void sparseDot(int left, int k, int[] columns, int to) {
      double sum = 0;
      for (int entry = left; entry < left + k; entry++) {
        sum += a[entry] * b[columns[entry]];
      }
      c[to] = sum;
    }

    @Override
    public void combine(int left, int step, int right, int k, int n, int to) {
      double[] sums = new double[n];
      for (int term = 0; term < k; term++) {
        addScaled(sums, a[left + term * step], b, right + term * n);
      }
      System.arraycopy(sums, 0, c, to, n);
    }

    private static void addScaled(double[] sums, double weight, double[] rows, int start) {
      for (int j = 0; j < sums.length; j++) {
        sums[j] += weight * rows[start + j];
      }
    }
  }
}
