package dev.merapi.algorithms;

import java.util.Arrays;

/**
 * The Fourier transform of the {@link Fallback}, for one length and in double precision: Stockham's
 * method for a power of two, and Bluestein's convolution for any other.
 */
final class JvmFourier {
  /** The most complex numbers in an array whose length is a power of two. */
  private static final int CAPACITY = 1 << 29;

  private final int length;
  private final int padded;
  private final double[] roots;
  private final double[] chirp;
  private final double[] filter;
  private double[] signal;
  private double[] spare;

  private JvmFourier(int length) {
    boolean isDirect = Integer.bitCount(length) == 1;
    if (length > (isDirect ? CAPACITY : CAPACITY / 2)) {
      throw new IllegalArgumentException("A signal of length " + length + " is too long to pad");
    }
    this.length = length;
    padded = isDirect ? length : 4 * Integer.highestOneBit(length);
    signal = new double[2 * padded];
    spare = new double[2 * padded];
    roots = new double[padded];
    for (int k = 0; k < padded / 2; k++) {
      setRoot(roots, k, k, padded);
    }
    chirp = new double[isDirect ? 0 : 2 * length];
    for (int j = 0; j < chirp.length / 2; j++) {
      setRoot(chirp, j, (int) ((long) j * j % (2L * length)), 2 * length);
      for (int place : new int[] {j, -j & (padded - 1)}) {
        signal[2 * place] = chirp[2 * j] / padded;
        signal[2 * place + 1] = -chirp[2 * j + 1] / padded;
      }
    }
    if (!isDirect) {
      byHalves();
    }
    filter = isDirect ? chirp : signal.clone();
  }

  /** Transforms whole images of floats or doubles. */
  static void transform(Real.Array<?> data, boolean inverse, int rows, int columns) {
    new JvmFourier(columns).alongAxis(data, 1, inverse);
    if (rows > 1) {
      new JvmFourier(rows).alongAxis(data, columns, inverse);
    }
  }

  private static void setRoot(double[] to, int index, int k, int n) {
    Complex<DoubleReal> root = Complex.rootOfUnity(k, n, new DoubleReal(0));
    to[2 * index] = root.re().value();
    to[2 * index + 1] = root.im().value();
  }

  /** Exchanging the real and imaginary parts, before and after, turns a transform round. */
  private void alongAxis(Real.Array<?> data, int stride, boolean inverse) {
    float[] floats = data instanceof FloatReal.Array array ? array.elements() : new float[0];
    double[] doubles = data instanceof DoubleReal.Array array ? array.elements() : new double[0];
    int exchange = inverse ? 1 : 0;
    double scale = inverse ? 1.0 / length : 1;
    for (int line = 0; line < data.length() / 2 / length; line++) {
      int start = 2 * (line / stride * stride * length + line % stride);
      for (int part = 0; part < 2 * length; part++) {
        int at = start + (part & -2) * stride + (part & 1);
        signal[part ^ exchange] = floats.length > 0 ? floats[at] : doubles[at];
      }
      forward();
      for (int part = 0; part < 2 * length; part++) {
        int at = start + (part & -2) * stride + (part & 1);
        if (floats.length > 0) {
          floats[at] = (float) (signal[part ^ exchange] * scale);
        } else {
          doubles[at] = signal[part ^ exchange] * scale;
        }
      }
    }
  }

  private void forward() {
    if (padded == length) {
      byHalves();
      return;
    }
    Arrays.fill(signal, 2 * length, signal.length, 0);
    scale(chirp, 1, 1);
    byHalves();
    // The conjugates on either side make the second transform an inverse one.
    scale(filter, 1, -1);
    byHalves();
    scale(chirp, -1, 1);
  }

  /** Multiplies the signal by factors, and its imaginary parts by signs before and after. */
  private void scale(double[] factors, int before, int after) {
    for (int i = 0; i < factors.length; i += 2) {
      double re = signal[i];
      double im = signal[i + 1] * before;
      signal[i] = re * factors[i] - im * factors[i + 1];
      signal[i + 1] = (re * factors[i + 1] + im * factors[i]) * after;
    }
  }

  private void byHalves() {
    for (int run = 2; run <= padded; run *= 2) {
      double[] from = signal;
      butterflies(from, spare, roots, run);
      signal = spare;
      spare = from;
    }
  }

  /** Each run of so many parts shares one root. */
  private static void butterflies(double[] from, double[] to, double[] roots, int run) {
    int half = roots.length;
    for (int i = 0; i < half; i += 2) {
      int root = i & -run;
      double re = from[i] - from[i + half];
      double im = from[i + 1] - from[i + half + 1];
      to[i + root] = from[i] + from[i + half];
      to[i + root + 1] = from[i + 1] + from[i + half + 1];
      to[i + root + run] = re * roots[root] - im * roots[root + 1];
      to[i + root + run + 1] = re * roots[root + 1] + im * roots[root];
    }
  }
}
