package dev.merapi.algorithms;

import dev.merapi.kernel.Double2;
import dev.merapi.kernel.Grid;

/** A complex number in double precision. */
record DoubleComplex(double re, double im) implements Complex<DoubleComplex> {
  /** The point on the unit circle at quadrant quarter turns plus a fraction of at most one half. */
  static DoubleComplex onCircle(int quadrant, double fraction) {
    double angle = fraction * (Math.PI / 2);
    double cos = Series.cos(angle);
    double sin = Series.sin(angle);
    double re = (quadrant & 1) == 0 ? cos : -sin;
    double im = (quadrant & 1) == 0 ? sin : cos;
    return (quadrant & 2) == 0 ? new DoubleComplex(re, im) : new DoubleComplex(-re, -im);
  }

  @Override
  public DoubleComplex plus(DoubleComplex other) {
    return new DoubleComplex(re + other.re, im + other.im);
  }

  @Override
  public DoubleComplex minus(DoubleComplex other) {
    return new DoubleComplex(re - other.re, im - other.im);
  }

  @Override
  public DoubleComplex times(DoubleComplex other) {
    return new DoubleComplex(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  @Override
  public DoubleComplex dividedBy(int divisor) {
    double factor = 1.0 / divisor;
    return new DoubleComplex(re * factor, im * factor);
  }

  @Override
  public DoubleComplex turned() {
    return new DoubleComplex(im, -re);
  }

  @Override
  public DoubleComplex swappedIf(boolean swap) {
    return new DoubleComplex(swap ? im : re, swap ? re : im);
  }

  /** Complex numbers in an array of doubles, each real part before its imaginary part. */
  record Array(double[] parts) implements Complex.Array<DoubleComplex> {
    @Override
    public DoubleComplex get(int index) {
      Double2 pair = Double2.load(parts, 2 * index);
      return new DoubleComplex(pair.x(), pair.y());
    }

    @Override
    public void set(int index, DoubleComplex value) {
      new Double2(value.re, value.im).store(parts, 2 * index);
    }

    @Override
    public int partCount() {
      return parts.length;
    }

    @Override
    public void copyPart(int to, Complex.Array<DoubleComplex> source, int from) {
      parts[to] = ((Array) source).parts[from];
    }

    @Override
    public Array allocate(int length) {
      return new Array(new double[2 * length]);
    }

    @Override
    public Array allocateShared(Grid grid, int partCount) {
      return new Array(grid.sharedDoubles(partCount));
    }

    @Override
    public DoubleComplex zero() {
      return new DoubleComplex(0, 0);
    }

    @Override
    public DoubleComplex rootOfUnity(int k, int n) {
      double inverse = 1.0 / n;
      int quadrant = (int) (4 * inverse * k + 0.5);
      // The difference is small, so the overflow of its terms does not matter.
      return onCircle(-quadrant, (quadrant * n - 4 * k) * inverse);
    }
  }
}
