package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * A number of either precision, so that arithmetic on it is written once. In a kernel it is one
 * register.
 */
interface Real<R extends Real<R>> {
  R plus(R other);

  R minus(R other);

  R times(R other);

  R negated();

  /** The sine, up to pi / 4, with the same bits everywhere. */
  R sin();

  /** As {@link #sin}, the cosine. */
  R cos();

  /** Another number, in this precision. */
  R of(int number);

  /** As {@link #of(int)}. A device without doubles can round only a constant. */
  R of(double number);

  /** An array of such numbers, and the maker of others. */
  interface Array<R extends Real<R>> {
    int length();

    /** The size of an element. */
    int bytes();

    R zero();

    R get(int index);

    void set(int index, R value);

    /** Elements {@code 2 * index} and the next, in one access. */
    Complex<R> load(int index);

    /** As {@link #load}. */
    void store(int index, Complex<R> value);

    /** A new array, whose elements are unspecified. */
    Array<R> scratch(int length);

    /** As {@link #scratch}, for a group to share. */
    Array<R> shared(Grid grid, int length);
  }
}
