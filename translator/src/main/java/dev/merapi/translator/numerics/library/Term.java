package dev.merapi.translator.numerics.library;

/**
 * A term of a fused multiply-add, in integers.
 *
 * @param significand has its leading one in its top bit, unless the term is zero
 * @param exponent the power of two that the top bit stands for
 */
record Term(boolean negative, Wide significand, int exponent) {
  /** A float's term, from a significand of 24 bits. */
  static Term of(boolean negative, int significand, int exponent) {
    return new Term(negative, new Wide((long) significand << 40, 0), exponent);
  }

  /** A double's term, from a significand of 53 bits. */
  static Term of(boolean negative, long significand, int exponent) {
    return new Term(negative, new Wide(significand << 11, 0), exponent);
  }

  private static Term normalised(boolean negative, Wide significand, int exponent) {
    int zeros = significand.leadingZeros();
    return new Term(negative, significand.shiftedLeft(zeros), exponent - zeros);
  }

  /** The exact product of terms of at most 64 bits. */
  Term times(Term other) {
    Wide product = Wide.product(significand.hi(), other.significand.hi());
    return normalised(negative != other.negative, product, exponent + other.exponent + 1);
  }

  /** The sum, with its lowest bit set if it is inexact. */
  Term plus(Term other) {
    // Two bits of room take the carry and the sign.
    int top = Math.max(exponent, other.exponent) + 2;
    Wide sum = alignedTo(top).plus(other.alignedTo(top));
    return normalised(sum.hi() < 0, sum.negatedIf(sum.hi() < 0), top);
  }

  private Wide alignedTo(int top) {
    return significand.shiftedRightSticky(top - exponent).negatedIf(negative);
  }

  boolean isZero() {
    return significand.hi() == 0;
  }

  int leadingInt() {
    return (int) leadingBits(Integer.SIZE - 2);
  }

  long leadingLong() {
    return leadingBits(Long.SIZE - 2);
  }

  /** So many of the leading bits, the lowest of them set if any that follows is. */
  private long leadingBits(int count) {
    return Wide.shiftedRightSticky(
        significand.hi() | (significand.lo() != 0 ? 1 : 0), Long.SIZE - count);
  }
}
