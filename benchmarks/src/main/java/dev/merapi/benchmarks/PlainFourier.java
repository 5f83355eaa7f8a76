package dev.merapi.benchmarks;

import java.util.Arrays;

/**
 * The textbook transform of one length, in plain Java: radix 2 with a table of roots, and
 * Bluestein's convolution where the length is no power of two.
 */
final class PlainFourier {
  private final int length;
  private final int padded;
  private final double[] roots;
  private final double[] chirp;
  private final double[] filter;

  PlainFourier(int length) {
    this.length = length;
    padded = Integer.bitCount(length) == 1 ? length : 4 * Integer.highestOneBit(length);
    roots = new double[padded];
    for (int k = 0; k < padded / 2; k++) {
      set(roots, k, -2 * Math.PI * k / padded);
    }
    chirp = new double[padded == length ? 0 : 2 * length];
    filter = new double[padded == length ? 0 : 2 * padded];
    for (int j = 0; j < chirp.length / 2; j++) {
      double angle = Math.PI * (double) ((long) j * j % (2L * length)) / length;
      set(chirp, j, -angle);
      set(filter, j, angle);
      set(filter, (padded - j) % padded, angle);
    }
    if (padded != length) {
      byRadixTwo(filter);
    }
  }

  private static void set(double[] values, int index, double angle) {
    values[2 * index] = Math.cos(angle);
    values[2 * index + 1] = Math.sin(angle);
  }

  /** Transforms one signal, in place. */
  void transform(double[] signal) {
    if (padded == length) {
      byRadixTwo(signal);
      return;
    }
    double[] work = Arrays.copyOf(signal, 2 * padded);
    multiply(work, chirp, 1);
    byRadixTwo(work);
    multiply(work, filter, 1);
    // Transforming forward again reverses the order.
    byRadixTwo(work);
    for (int j = 0; j < length; j++) {
      System.arraycopy(work, 2 * ((padded - j) % padded), signal, 2 * j, 2);
    }
    multiply(signal, chirp, 1.0 / padded);
  }

  /** Transforms a square image, in place. */
  void transformImage(double[] image) {
    double[] line = new double[2 * length];
    for (int stride : new int[] {1, length}) {
      for (int i = 0; i < length; i++) {
        int start = i * (length / stride);
        for (int j = 0; j < length; j++) {
          System.arraycopy(image, 2 * (start + j * stride), line, 2 * j, 2);
        }
        transform(line);
        for (int j = 0; j < length; j++) {
          System.arraycopy(line, 2 * j, image, 2 * (start + j * stride), 2);
        }
      }
    }
  }

  private static void multiply(double[] values, double[] factors, double scale) {
    for (int i = 0; i < factors.length; i += 2) {
      double re = values[i] * factors[i] - values[i + 1] * factors[i + 1];
      values[i + 1] = (values[i] * factors[i + 1] + values[i + 1] * factors[i]) * scale;
      values[i] = re * scale;
    }
  }

  private void byRadixTwo(double[] values) {
    int shift = Integer.numberOfLeadingZeros(padded) + 1;
    for (int i = 1; i < padded; i++) {
      int j = Integer.reverse(i) >>> shift;
      for (int part = 0; part < 2 && i < j; part++) {
        double kept = values[2 * i + part];
        values[2 * i + part] = values[2 * j + part];
        values[2 * j + part] = kept;
      }
    }
    for (int half = 2; half <= padded; half *= 2) {
      for (int start = 0; start < 2 * padded; start += 2 * half) {
        for (int a = start, root = 0; a < start + half; a += 2, root += 2 * (padded / half)) {
          int b = a + half;
          double re = values[b] * roots[root] - values[b + 1] * roots[root + 1];
          double im = values[b] * roots[root + 1] + values[b + 1] * roots[root];
          values[b] = values[a] - re;
          values[b + 1] = values[a + 1] - im;
          values[a] += re;
          values[a + 1] += im;
        }
      }
    }
  }
}
