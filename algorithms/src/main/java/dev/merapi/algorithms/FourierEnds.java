package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * What the first pass of a transform does to its inputs, and the last to its outputs.
 *
 * <p>An inverse transform is a forward one between conjugates. A length with a large prime factor
 * goes by Bluestein's method: since 2jk = j^2 + k^2 - (k - j)^2, its transform is a convolution
 * with a chirp, which longer transforms of a convenient length can do.
 *
 * @param length of a signal before it is padded
 * @param sign -1 for an inverse transform, and else 1
 * @param scale of the outputs
 * @param chirp e^(-pi i j^2 / length), for each j below the length
 * @param filter the transform of the padded chirp's conjugate, divided by its length
 */
record FourierEnds<R extends Real<R>>(
    int phase, int length, R sign, R scale, Real.Array<R> chirp, Real.Array<R> filter) {
  /** The only phase of a length with small prime factors. Others have the next three, in order. */
  static final int DIRECT = 0;

  /** Makes the filter. */
  static final int FILTER = 1;

  /** Transforms padded signals. Its last pass filters them, and is also the first one back. */
  static final int PADDED = 2;

  /** The other passes back. */
  static final int BACK = 3;

  /** These ends, with their shape as constants of a kernel. */
  FourierEnds<R> constant(Grid grid) {
    return new FourierEnds<>(
        grid.constant(phase), grid.constant(length), sign, scale, chirp, filter);
  }

  boolean turnsBack() {
    return phase == PADDED;
  }

  /** An element of a padded signal, which lies at this index of the source if it lies anywhere. */
  Complex<R> read(Real.Array<R> source, int index, int element, int padded) {
    int distance = phase == FILTER ? Math.min(element, padded - element) : element;
    if (phase != DIRECT && distance >= length) {
      return new Complex<>(source.zero(), source.zero());
    } else if (phase == FILTER) {
      return chirp.load(distance).conjugate();
    }
    Complex<R> value = signed(source.load(index));
    return phase == DIRECT ? value : value.times(chirp.load(element));
  }

  /** An input of the transform back, from an output of the one forth. */
  Complex<R> filtered(Complex<R> value, int element) {
    return value.times(filter.load(element)).conjugate();
  }

  /** Stores an output at this index, unless it is padding. */
  void write(Real.Array<R> target, int index, int element, Complex<R> value) {
    boolean convolved = phase == PADDED || phase == BACK;
    if (!convolved || element < length) {
      Complex<R> result = convolved ? value.conjugate().times(chirp.load(element)) : value;
      target.store(
          index, new Complex<>(result.re().times(scale), result.im().times(scale.times(sign))));
    }
  }

  private Complex<R> signed(Complex<R> value) {
    return new Complex<>(value.re(), value.im().times(sign));
  }
}
