package dev.merapi.translator.numerics.library;

/** A 128-bit integer. */
record Wide(long hi, long lo) {
  /** The unsigned product. */
  static Wide product(long a, long b) {
    return new Wide(Hardware.unsignedMultiplyHigh(a, b), a * b);
  }

  Wide plus(Wide other) {
    long sum = lo + other.lo;
    return new Wide(hi + other.hi + (Hardware.isBelowUnsigned(sum, lo) ? 1 : 0), sum);
  }

  Wide negatedIf(boolean negate) {
    return new Wide(negate ? ~hi + (lo == 0 ? 1 : 0) : hi, negate ? -lo : lo);
  }

  int leadingZeros() {
    return hi != 0 ? Long.numberOfLeadingZeros(hi) : Long.SIZE + Long.numberOfLeadingZeros(lo);
  }

  /** Shifted by a count below 128. */
  Wide shiftedLeft(int count) {
    boolean far = count >= Long.SIZE;
    return new Wide(far ? lo << count : funnel(hi, lo, count), far ? 0 : lo << count);
  }

  /** The upper word of hi:lo after a shift to the left by the count modulo 64. */
  static long funnel(long hi, long lo, int count) {
    return (hi << count) | (lo >>> 1 >>> ~count);
  }

  /** Shifted by any positive count, with the lowest bit set if a one was lost. */
  Wide shiftedRightSticky(int count) {
    long near = (hi << 1 << ~count) | shiftedRightSticky(lo, count);
    long far =
        shiftedRightSticky(hi, Math.min(count - Long.SIZE, Long.SIZE - 1)) | (lo != 0 ? 1 : 0);
    return new Wide(count < Long.SIZE ? hi >>> count : 0, count < Long.SIZE ? near : far);
  }

  /** (x * 2^shift) % modulus, for the significands of floats. */
  static int shiftedRemainder(int x, int shift, int modulus) {
    return (int) shiftedRemainder(x, shift, modulus, Long.SIZE - 1 - 24);
  }

  /** The same for the significands of doubles. */
  static long shiftedRemainder(long x, int shift, long modulus) {
    return shiftedRemainder(x, shift, modulus, Long.SIZE - 1 - 53);
  }

  private static long shiftedRemainder(long x, int shift, long modulus, int room) {
    long rest = x;
    int left = shift;
    do {
      int step = Math.min(left, room);
      rest = (rest << step) % modulus;
      left -= step;
    } while (left > 0);
    return rest;
  }

  /** An unsigned long shifted by a count below 64, with the lowest bit set if a one was lost. */
  static long shiftedRightSticky(long x, int count) {
    return (x >>> count) | ((x << 1 << ~count) != 0 ? 1 : 0);
  }
}
