package dev.merapi.algorithms;

import dev.merapi.kernel.Float2;
import dev.merapi.kernel.Grid;

/** A complex number in float precision. */
record FloatComplex(float re, float im) implements Complex<FloatComplex> {
  /** The point on the unit circle at quadrant quarter turns plus a fraction of at most one half. */
  static FloatComplex onCircle(int quadrant, float fraction) {
    float angle = fraction * (float) (Math.PI / 2);
    float cos = Series.cos(angle);
    float sin = Series.sin(angle);
    float re = (quadrant & 1) == 0 ? cos : -sin;
    float im = (quadrant & 1) == 0 ? sin : cos;
    return (quadrant & 2) == 0 ? new FloatComplex(re, im) : new FloatComplex(-re, -im);
  }

  @Override
  public FloatComplex plus(FloatComplex other) {
    return new FloatComplex(re + other.re, im + other.im);
  }

  @Override
  public FloatComplex minus(FloatComplex other) {
    return new FloatComplex(re - other.re, im - other.im);
  }

  @Override
  public FloatComplex times(FloatComplex other) {
    return new FloatComplex(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  @Override
  public FloatComplex dividedBy(int divisor) {
    float factor = 1f / divisor;
    return new FloatComplex(re * factor, im * factor);
  }

  @Override
  public FloatComplex turned() {
    return new FloatComplex(im, -re);
  }

  @Override
  public FloatComplex swappedIf(boolean swap) {
    return new FloatComplex(swap ? im : re, swap ? re : im);
  }

  /** Complex numbers in an array of floats, each real part before its imaginary part. */
  record Array(float[] parts) implements Complex.Array<FloatComplex> {
    @Override
    public FloatComplex get(int index) {
      Float2 pair = Float2.load(parts, 2 * index);
      return new FloatComplex(pair.x(), pair.y());
    }

    @Override
    public void set(int index, FloatComplex value) {
      new Float2(value.re, value.im).store(parts, 2 * index);
    }

    @Override
    public int partCount() {
      return parts.length;
    }

    @Override
    public void copyPart(int to, Complex.Array<FloatComplex> source, int from) {
      parts[to] = ((Array) source).parts[from];
    }

    @Override
    public Array allocate(int length) {
      return new Array(new float[2 * length]);
    }

    @Override
    public Array allocateShared(Grid grid, int partCount) {
      return new Array(grid.sharedFloats(partCount));
    }

    @Override
    public FloatComplex zero() {
      return new FloatComplex(0, 0);
    }

    @Override
    public FloatComplex rootOfUnity(int k, int n) {
      float inverse = 1f / n;
      int quadrant = (int) (4 * inverse * k + 0.5f);
      // The difference is small, so the overflow of its terms does not matter.
      return onCircle(-quadrant, (quadrant * n - 4 * k) * inverse);
    }
  }
}
