package dev.merapi.translator.library;

/** Takes a double apart and puts it together in integers, where no driver flushes or rounds. */
final class DoubleBits {
  static final int FRACTION_BITS = 52;
  static final long SIGN = Long.MIN_VALUE;
  static final long HIDDEN_BIT = 1L << FRACTION_BITS;
  static final long FRACTION = HIDDEN_BIT - 1;
  static final long INFINITY = 0x7ff0_0000_0000_0000L;

  private static final int BIAS = Double.MAX_EXPONENT;
  private static final int EXPONENT_BITS = Double.SIZE - 1 - FRACTION_BITS;

  private DoubleBits() {}

  static long bits(double x) {
    return Double.doubleToRawLongBits(x);
  }

  static double fromBits(long bits) {
    return Double.longBitsToDouble(bits);
  }

  /** The bits of |x|, which order as the magnitudes do. A driver may leave a NaN its sign. */
  static long magnitude(double x) {
    return bits(x) & ~SIGN;
  }

  static double abs(double x) {
    return fromBits(magnitude(x));
  }

  static boolean isNegative(double x) {
    return bits(x) < 0;
  }

  /** Negates x if the sign bit of {@code sign} is set. */
  static double flipSign(double x, double sign) {
    return fromBits(bits(x) ^ (bits(sign) & SIGN));
  }

  /** Whether x is neither zero, infinite nor NaN. */
  static boolean isOrdinary(double x) {
    return isBelow(magnitude(x) - 1, INFINITY - 1);
  }

  static boolean isPositiveNormal(double x) {
    return isBelow(bits(x) - HIDDEN_BIT, INFINITY - HIDDEN_BIT);
  }

  /**
   * Whether x is positive and so near 1 that no product of two such, or its error, leaves range.
   */
  static boolean isModerate(double x) {
    return isBelow(bits(x) - bits(0x1p-300), bits(0x1p300) - bits(0x1p-300));
  }

  private static boolean isBelow(long a, long b) {
    return Hardware.isBelowUnsigned(a, b);
  }

  /** The floor of log2 |x| for an ordinary x, subnormals included. */
  static int exponent(double x) {
    return Math.max((int) (magnitude(x) >> FRACTION_BITS), 1) - BIAS - subnormalShift(x);
  }

  /** The significand of an ordinary x, with its leading one at {@link #HIDDEN_BIT}. */
  static long significand(double x) {
    return ((bits(x) << subnormalShift(x)) & FRACTION) | HIDDEN_BIT;
  }

  /** An ordinary |x| scaled into [1, 2). */
  static double mantissa(double x) {
    return fromBits((significand(x) & FRACTION) | bits(1));
  }

  private static int subnormalShift(double x) {
    return Math.max(Long.numberOfLeadingZeros(magnitude(x)) - EXPONENT_BITS, 0);
  }

  /** 2^n, for an n in the range of normal numbers. */
  static double powerOfTwo(int n) {
    return fromBits((long) (n + BIAS) << FRACTION_BITS);
  }

  /** x * 2^n, where both x and the result are normal. */
  static double scaleNormal(double x, int n) {
    return fromBits(bits(x) + ((long) n << FRACTION_BITS));
  }

  /** x * 2^n, correctly rounded, for a positive normal x. */
  static double scale(double x, int n) {
    return round(significand(x), exponent(x) + n - FRACTION_BITS);
  }

  /**
   * The double nearest to integer * 2^n, for a positive integer. A caller that has dropped bits
   * sets the lowest, and keeps at least two more than a double holds.
   */
  static double round(long integer, int n) {
    int zeros = Long.numberOfLeadingZeros(integer);
    long aligned = integer << (zeros - 1);
    int exponent = n + Double.SIZE - 1 - zeros;
    int dropped = EXPONENT_BITS - 1 + Math.max(Double.MIN_EXPONENT - exponent, 0);
    long belowHalf = (1L << (dropped - 1)) - 1;
    long kept = (aligned + belowHalf + ((aligned >>> dropped) & 1)) >>> dropped;
    // The hidden bit, or the carry out of it, adds itself to the exponent field.
    long result = ((long) Math.max(exponent - Double.MIN_EXPONENT, 0) << FRACTION_BITS) + kept;
    return fromBits(exponent > BIAS ? INFINITY : dropped >= Double.SIZE ? 0 : result);
  }
}
