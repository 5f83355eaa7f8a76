package dev.merapi.translator.numerics.library;

/**
 * One of IEEE 754's binary formats, with its roundings and conversions done in the plainest integer
 * instructions. A number is held in the low bits of a long, under any others.
 */
record Encoding(int fractionBits, int exponentBits) {
  /** Where a significand's leading one is put for rounding, which leaves room for the carry. */
  private static final int TOP = Long.SIZE - 3;

  static Encoding ofFloats() {
    return new Encoding(23, 8);
  }

  static Encoding ofDoubles() {
    return new Encoding(52, 11);
  }

  long floor(long x) {
    return whole(x, isNegative(x) ? belowUnits(x) : 0);
  }

  long ceil(long x) {
    return whole(x, isNegative(x) ? 0 : belowUnits(x));
  }

  long rint(long x) {
    return whole(x, justBelowHalfOrHalf(significand(x), places(x)));
  }

  /** Adds to the significand, and drops the places after the point. */
  private long whole(long x, long increment) {
    long one = (long) bias() << fractionBits;
    long zeroOrOne = (significand(x) + increment) >>> places(x) == 0 ? 0 : one;
    return magnitude(x) < one ? (x & sign()) | zeroOrOne : (x + increment) & ~belowUnits(x);
  }

  /** The whole part of a number that a long has room for. */
  long toInteger(long x) {
    long size = (significand(x) >>> places(x)) << Math.max(scale(x), 0);
    return isNegative(x) ? -size : size;
  }

  long fromInteger(long n) {
    return nearest(Math.abs(n), 0) | (n < 0 ? sign() : 0);
  }

  /** The nearest number to one of another format. */
  long from(Encoding other, long x) {
    long special = other.magnitude(x) == other.infinity() ? infinity() : sign() - 1;
    long size =
        other.magnitude(x) < other.infinity()
            ? nearest(other.significand(x), other.scale(x))
            : special;
    return size | (other.isNegative(x) ? sign() : 0);
  }

  /** The number nearest to an unsigned integer times 2^scale, ties to even. */
  private long nearest(long integer, int scale) {
    int zeros = SoftwareInstructions.leadingZeros(integer);
    long aligned = Wide.shiftedRightSticky(integer << zeros, Long.SIZE - 1 - TOP);
    int field = scale + Long.SIZE - 1 - zeros + bias();
    int dropped = Math.min(TOP - fractionBits + Math.max(1 - field, 0), Long.SIZE - 1);
    long kept = (aligned + justBelowHalfOrHalf(aligned, dropped)) >>> dropped;
    // The hidden bit, or the carry out of it, adds itself to the exponent field.
    long size = ((long) Math.max(field - 1, 0) << fractionBits) + kept;
    return integer == 0 ? 0 : Math.min(size, infinity());
  }

  /** What to add before dropping some places, so that a tie goes to the even neighbour. */
  private static long justBelowHalfOrHalf(long integer, int places) {
    return ((1L << places) - 1 + ((integer >>> places) & 1)) >>> 1;
  }

  /** How many of the significand's bits lie after the point, or enough to hold them all. */
  private int places(long x) {
    return Math.min(Math.max(-scale(x), 0), TOP);
  }

  private long belowUnits(long x) {
    return (1L << places(x)) - 1;
  }

  /** With {@link #scale}, the magnitude of a finite number: significand * 2^scale. */
  private long significand(long x) {
    long hidden = 1L << fractionBits;
    return (x & (hidden - 1)) | (magnitude(x) < hidden ? 0 : hidden);
  }

  private int scale(long x) {
    return Math.max((int) (magnitude(x) >>> fractionBits), 1) - bias() - fractionBits;
  }

  private boolean isNegative(long x) {
    return (x & sign()) != 0;
  }

  private long magnitude(long x) {
    return x & (sign() - 1);
  }

  private long sign() {
    return 1L << (fractionBits + exponentBits);
  }

  private long infinity() {
    return ((1L << exponentBits) - 1) << fractionBits;
  }

  private int bias() {
    return (1 << (exponentBits - 1)) - 1;
  }
}
