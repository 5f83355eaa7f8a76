package dev.merapi.algorithms;

/** A list of up to ten radices, held in one number so that it can be a constant of a kernel. */
record Radices(long packed) {
  private static final int BITS = 6;

  /** The list of this one radix, or an empty list for 0. */
  static Radices of(int radix) {
    return new Radices(radix);
  }

  /**
   * Those of the stages of a transform, whose length has no prime factor above the largest radix.
   */
  static Radices splitting(int length) {
    Radices radices = of(0);
    for (int rest = length; rest > 1; ) {
      int radix = Factors.first(rest, Registers.LARGEST_RADIX);
      radices = radices.then(of(radix));
      rest /= radix;
    }
    return radices;
  }

  boolean isEmpty() {
    return packed == 0;
  }

  int first() {
    return (int) packed & ((1 << BITS) - 1);
  }

  Radices rest() {
    return new Radices(packed >>> BITS);
  }

  Radices then(Radices later) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(packed);
    return new Radices(packed | later.packed << ((bits + BITS - 1) / BITS * BITS));
  }

  Radices reversed() {
    long reversed = 0;
    for (Radices left = this; !left.isEmpty(); left = left.rest()) {
      reversed = reversed << BITS | left.first();
    }
    return new Radices(reversed);
  }

  int largest() {
    int largest = 1;
    for (Radices left = this; !left.isEmpty(); left = left.rest()) {
      largest = Math.max(largest, left.first());
    }
    return largest;
  }

  /** The least that is left of a number when it is rounded down to a multiple of any of them. */
  int leastMultipleWithin(int number) {
    int least = number;
    for (Radices left = this; !left.isEmpty(); left = left.rest()) {
      least = Math.min(least, number - number % left.first());
    }
    return least;
  }
}
