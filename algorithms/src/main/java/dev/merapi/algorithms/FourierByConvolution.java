package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** Transforms of lengths with a large prime factor. */
final class FourierByConvolution {
  /** The most complex numbers that an array of their parts can hold. */
  private static final int CAPACITY = Integer.MAX_VALUE / 2;

  private FourierByConvolution() {}

  /**
   * Bluestein's method: since 2jk = j^2 + k^2 - (k - j)^2, the transform is a convolution with a
   * chirp, which transforms of a longer power of two can do.
   */
  @Kernel(fastMath = true, checked = false)
  static <C extends Complex<C>> void transform(
      Complex.Array<C> data, Signals signals, boolean inverse) {
    int n = signals.length();
    int count = signals.count();
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(2 * n - 2);
    if ((count + 1L) << bits > CAPACITY) {
      throw new IllegalArgumentException(
          count + " signals of length " + n + " are too many to pad to a power of two");
    }
    int padded = 1 << bits;
    Complex.Array<C> chirp = data.allocate(n);
    for (@Parallel int j = 0; j < n; j++) {
      chirp.set(j, data.rootOfUnity((int) ((long) j * j % (2L * n)), 2 * n));
    }
    // The filter is one more signal, after the others.
    int filter = count << bits;
    Complex.Array<C> work = data.allocate(filter + padded);
    for (@Parallel int i = 0; i < filter + padded; i++) {
      int j = i & (padded - 1);
      int distance = i < filter ? j : Math.min(j, padded - j);
      C value = data.zero();
      if (distance < n) {
        C factor = chirp.get(distance);
        value =
            i < filter
                ? data.get(signals.index(i >> bits, j)).swappedIf(inverse).times(factor)
                : conjugate(factor);
      }
      work.set(i, value);
    }
    // A loop, so that the passes are compiled once.
    for (int step = 0; step < 2; step++) {
      FourierPass.transform(work, new Signals(count + 1 - step, padded, 1), step == 1);
      for (@Parallel(disjoint = true) int i = 0; i < (step == 0 ? filter : 0); i++) {
        work.set(i, work.get(i).times(work.get(filter + (i & (padded - 1)))));
      }
    }
    for (@Parallel(disjoint = true) int i = 0; i < count * n; i++) {
      C value = work.get((i / n << bits) + i % n).times(chirp.get(i % n));
      data.set(signals.index(i / n, i % n), value.swappedIf(inverse).dividedBy(inverse ? n : 1));
    }
  }

  private static <C extends Complex<C>> C conjugate(C value) {
    return value.swappedIf(true).turned();
  }
}
