package dev.merapi.algorithms;

/** A complex number. */
record Complex<R extends Real<R>>(R re, R im) {
  /** The point on the unit circle at so many quarter turns plus an angle of at most pi / 4. */
  static <R extends Real<R>> Complex<R> onCircle(int quadrant, R angle) {
    return onCircle(quadrant, angle.cos(), angle.sin());
  }

  /** As {@link #onCircle(int, Real)}, given the angle's cosine and sine. */
  static <R extends Real<R>> Complex<R> onCircle(int quadrant, R cos, R sin) {
    R re = (quadrant & 1) == 0 ? cos : sin.negated();
    R im = (quadrant & 1) == 0 ? sin : cos;
    return (quadrant & 2) == 0 ? new Complex<>(re, im) : new Complex<>(re.negated(), im.negated());
  }

  /** e^(-2 pi i k / n), for k below n and n below 2^30, in the precision of a given number. */
  static <R extends Real<R>> Complex<R> rootOfUnity(int k, int n, R precision) {
    int whole = Integer.divideUnsigned(4 * k, n);
    int rest = 4 * k - whole * n;
    int quadrant = 2 * rest > n ? whole + 1 : whole;
    R steps = precision.of(2 * rest > n ? n - rest : -rest);
    return onCircle(-quadrant, steps.times(precision.of(Math.PI / 2 / n)));
  }

  Complex<R> plus(Complex<R> other) {
    return new Complex<>(re.plus(other.re), im.plus(other.im));
  }

  Complex<R> minus(Complex<R> other) {
    return new Complex<>(re.minus(other.re), im.minus(other.im));
  }

  Complex<R> times(Complex<R> other) {
    return new Complex<>(
        re.times(other.re).minus(im.times(other.im)), re.times(other.im).plus(im.times(other.re)));
  }

  Complex<R> times(R factor) {
    return new Complex<>(re.times(factor), im.times(factor));
  }

  /** This times -i. */
  Complex<R> turned() {
    return new Complex<>(im, re.negated());
  }

  Complex<R> conjugate() {
    return new Complex<>(re, im.negated());
  }
}
