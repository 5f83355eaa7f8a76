package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Precision.pick;

/** Takes a number apart and puts it together in integers, where no driver flushes or rounds. */
final class Bits {
  private static final int FLOAT_FRACTION_BITS = 23;
  private static final int DOUBLE_FRACTION_BITS = 52;

  private Bits() {}

  static int size() {
    return pick(Float.SIZE, Double.SIZE);
  }

  static int fractionBits() {
    return pick(FLOAT_FRACTION_BITS, DOUBLE_FRACTION_BITS);
  }

  static long signBit() {
    return pick(Integer.MIN_VALUE, Long.MIN_VALUE);
  }

  /** The mask of the fraction. */
  static long fraction() {
    return hiddenBit() - 1;
  }

  private static long hiddenBit() {
    return pick(1 << FLOAT_FRACTION_BITS, 1L << DOUBLE_FRACTION_BITS);
  }

  private static long infinity() {
    return bits(Double.POSITIVE_INFINITY);
  }

  private static int bias() {
    return pick(Float.MAX_EXPONENT, Double.MAX_EXPONENT);
  }

  private static int exponentBits() {
    return pick(Float.SIZE - 1 - FLOAT_FRACTION_BITS, Double.SIZE - 1 - DOUBLE_FRACTION_BITS);
  }

  static long bits(double x) {
    return Double.doubleToRawLongBits(x);
  }

  static double fromBits(long bits) {
    return Double.longBitsToDouble(bits);
  }

  /** The bits of |x|, which order as the magnitudes do. A driver may leave a NaN its sign. */
  static long magnitude(double x) {
    return bits(x) & ~signBit();
  }

  static double abs(double x) {
    return fromBits(magnitude(x));
  }

  static boolean isNegative(double x) {
    return bits(x) < 0;
  }

  /** Negates x if the sign bit of {@code sign} is set. */
  static double flipSign(double x, double sign) {
    return fromBits(bits(x) ^ (bits(sign) & signBit()));
  }

  /** Whether x is neither zero, infinite nor NaN. */
  static boolean isOrdinary(double x) {
    return Hardware.isBelowUnsigned(magnitude(x) - 1, infinity() - 1);
  }

  static boolean isPositiveNormal(double x) {
    return Hardware.isBelowUnsigned(bits(x) - hiddenBit(), infinity() - hiddenBit());
  }

  /**
   * Whether x is positive and so near 1 that no product of two such, or its error, leaves range.
   */
  static boolean isModerate(double x) {
    long least = bits(pick(0x1p-30f, 0x1p-300));
    return Hardware.isBelowUnsigned(bits(x) - least, bits(pick(0x1p30f, 0x1p300)) - least);
  }

  /** The floor of log2 |x| for an ordinary x, subnormals included. */
  static int exponent(double x) {
    return Math.max((int) (magnitude(x) >> fractionBits()), 1) - bias() - subnormalShift(x);
  }

  /** The significand of an ordinary x, with its leading one at {@link #hiddenBit}. */
  static long significand(double x) {
    return ((bits(x) << subnormalShift(x)) & fraction()) | hiddenBit();
  }

  /** An ordinary |x| scaled into [1, 2). */
  static double mantissa(double x) {
    return fromBits((significand(x) & fraction()) | bits(1));
  }

  private static int subnormalShift(double x) {
    return Math.max(Long.numberOfLeadingZeros(magnitude(x)) - exponentBits(), 0);
  }

  /** 2^n, for an n in the range of normal numbers. */
  static double powerOfTwo(int n) {
    return fromBits((long) (n + bias()) << fractionBits());
  }

  /** x * 2^n, where both x and the result are normal. */
  static double scaleNormal(double x, int n) {
    return fromBits(bits(x) + ((long) n << fractionBits()));
  }

  /** x * 2^n, correctly rounded, for a positive normal x. */
  static double scale(double x, int n) {
    return round(significand(x), exponent(x) + n - fractionBits());
  }

  /**
   * The number nearest to integer * 2^n, for a positive integer. A caller that has dropped bits
   * sets the lowest, and keeps at least two more than the type holds.
   */
  static double round(long integer, int n) {
    int leastExponent = 1 - bias();
    int zeros = Long.numberOfLeadingZeros(integer);
    long aligned = integer << (zeros - 1);
    int exponent = n + size() - 1 - zeros;
    int dropped = exponentBits() - 1 + Math.max(leastExponent - exponent, 0);
    long belowHalf = (1L << (dropped - 1)) - 1;
    long kept = (aligned + belowHalf + ((aligned >>> dropped) & 1)) >>> dropped;
    // The hidden bit, or the carry out of it, adds itself to the exponent field.
    long result = ((long) Math.max(exponent - leastExponent, 0) << fractionBits()) + kept;
    return fromBits(exponent > bias() ? infinity() : dropped >= size() ? 0 : result);
  }
}
