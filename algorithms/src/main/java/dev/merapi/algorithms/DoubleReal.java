package dev.merapi.algorithms;

import dev.merapi.kernel.Double2;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Scratch;

/** A {@code double}. */
record DoubleReal(double value) implements Real<DoubleReal> {
  @Override
  public DoubleReal plus(DoubleReal other) {
    return new DoubleReal(value + other.value);
  }

  @Override
  public DoubleReal minus(DoubleReal other) {
    return new DoubleReal(value - other.value);
  }

  @Override
  public DoubleReal times(DoubleReal other) {
    return new DoubleReal(value * other.value);
  }

  @Override
  public DoubleReal negated() {
    return new DoubleReal(-value);
  }

  @Override
  public DoubleReal sin() {
    return new DoubleReal(Series.sin(value));
  }

  @Override
  public DoubleReal cos() {
    return new DoubleReal(Series.cos(value));
  }

  @Override
  public DoubleReal of(int number) {
    return new DoubleReal(number);
  }

  @Override
  public DoubleReal of(double number) {
    return new DoubleReal(number);
  }

  /** A {@code double[]}. */
  record Array(double[] elements) implements Real.Array<DoubleReal> {
    @Override
    public int length() {
      return elements.length;
    }

    @Override
    public int bytes() {
      return Double.BYTES;
    }

    @Override
    public DoubleReal zero() {
      return new DoubleReal(0);
    }

    @Override
    public DoubleReal get(int index) {
      return new DoubleReal(elements[index]);
    }

    @Override
    public void set(int index, DoubleReal real) {
      elements[index] = real.value;
    }

    @Override
    public Complex<DoubleReal> load(int index) {
      Double2 pair = Double2.load(elements, 2 * index);
      return new Complex<>(new DoubleReal(pair.x()), new DoubleReal(pair.y()));
    }

    @Override
    public void store(int index, Complex<DoubleReal> complex) {
      new Double2(complex.re().value, complex.im().value).store(elements, 2 * index);
    }

    @Override
    public Array scratch(int length) {
      return new Array(Scratch.doubles(length));
    }

    @Override
    public Array shared(Grid grid, int length) {
      return new Array(Scratch.sharedDoubles(grid, length));
    }
  }
}
