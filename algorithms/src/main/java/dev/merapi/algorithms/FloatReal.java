package dev.merapi.algorithms;

import dev.merapi.kernel.Float2;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Scratch;

/** A {@code float}. */
record FloatReal(float value) implements Real<FloatReal> {
  @Override
  public FloatReal plus(FloatReal other) {
    return new FloatReal(value + other.value);
  }

  @Override
  public FloatReal minus(FloatReal other) {
    return new FloatReal(value - other.value);
  }

  @Override
  public FloatReal times(FloatReal other) {
    return new FloatReal(value * other.value);
  }

  @Override
  public FloatReal negated() {
    return new FloatReal(-value);
  }

  @Override
  public FloatReal sin() {
    return new FloatReal(Series.sin(value));
  }

  @Override
  public FloatReal cos() {
    return new FloatReal(Series.cos(value));
  }

  @Override
  public FloatReal of(int number) {
    return new FloatReal((float) number);
  }

  @Override
  public FloatReal of(double number) {
    return new FloatReal((float) number);
  }

  /** A {@code float[]}. */
  record Array(float[] elements) implements Real.Array<FloatReal> {
    @Override
    public int length() {
      return elements.length;
    }

    @Override
    public int bytes() {
      return Float.BYTES;
    }

    @Override
    public FloatReal zero() {
      return new FloatReal(0);
    }

    @Override
    public FloatReal get(int index) {
      return new FloatReal(elements[index]);
    }

    @Override
    public void set(int index, FloatReal real) {
      elements[index] = real.value;
    }

    @Override
    public Complex<FloatReal> load(int index) {
      Float2 pair = Float2.load(elements, 2 * index);
      return new Complex<>(new FloatReal(pair.x()), new FloatReal(pair.y()));
    }

    @Override
    public void store(int index, Complex<FloatReal> complex) {
      new Float2(complex.re().value, complex.im().value).store(elements, 2 * index);
    }

    @Override
    public Array scratch(int length) {
      return new Array(Scratch.floats(length));
    }

    @Override
    public Array shared(Grid grid, int length) {
      return new Array(Scratch.sharedFloats(grid, length));
    }
  }
}
