package dev.merapi.translator.library;

/** Takes a float apart and puts it together in integers, where no driver flushes or rounds. */
final class FloatBits {
  static final int FRACTION_BITS = 23;
  static final int SIGN = Integer.MIN_VALUE;
  static final int HIDDEN_BIT = 1 << FRACTION_BITS;
  static final int FRACTION = HIDDEN_BIT - 1;
  static final int INFINITY = 0x7f80_0000;

  private static final int BIAS = Float.MAX_EXPONENT;
  private static final int EXPONENT_BITS = Float.SIZE - 1 - FRACTION_BITS;

  private FloatBits() {}

  static int bits(float x) {
    return Float.floatToRawIntBits(x);
  }

  static float fromBits(int bits) {
    return Float.intBitsToFloat(bits);
  }

  /** The bits of |x|, which order as the magnitudes do. A driver may leave a NaN its sign. */
  static int magnitude(float x) {
    return bits(x) & ~SIGN;
  }

  static float abs(float x) {
    return fromBits(magnitude(x));
  }

  static boolean isNegative(float x) {
    return bits(x) < 0;
  }

  /** Negates x if the sign bit of {@code sign} is set. */
  static float flipSign(float x, float sign) {
    return fromBits(bits(x) ^ (bits(sign) & SIGN));
  }

  /** Whether x is neither zero, infinite nor NaN. */
  static boolean isOrdinary(float x) {
    return isBelow(magnitude(x) - 1, INFINITY - 1);
  }

  static boolean isPositiveNormal(float x) {
    return isBelow(bits(x) - HIDDEN_BIT, INFINITY - HIDDEN_BIT);
  }

  /**
   * Whether x is positive and so near 1 that no product of two such, or its error, leaves range.
   */
  static boolean isModerate(float x) {
    return isBelow(bits(x) - bits(0x1p-30f), bits(0x1p30f) - bits(0x1p-30f));
  }

  private static boolean isBelow(int a, int b) {
    return Hardware.isBelowUnsigned(a, b);
  }

  /** The floor of log2 |x| for an ordinary x, subnormals included. */
  static int exponent(float x) {
    return Math.max((magnitude(x) >> FRACTION_BITS), 1) - BIAS - subnormalShift(x);
  }

  /** The significand of an ordinary x, with its leading one at {@link #HIDDEN_BIT}. */
  static int significand(float x) {
    return ((bits(x) << subnormalShift(x)) & FRACTION) | HIDDEN_BIT;
  }

  /** An ordinary |x| scaled into [1, 2). */
  static float mantissa(float x) {
    return fromBits((significand(x) & FRACTION) | bits(1));
  }

  private static int subnormalShift(float x) {
    return Math.max(Integer.numberOfLeadingZeros(magnitude(x)) - EXPONENT_BITS, 0);
  }

  /** 2^n, for an n in the range of normal numbers. */
  static float powerOfTwo(int n) {
    return fromBits((n + BIAS) << FRACTION_BITS);
  }

  /** x * 2^n, where both x and the result are normal. */
  static float scaleNormal(float x, int n) {
    return fromBits(bits(x) + (n << FRACTION_BITS));
  }

  /** x * 2^n, correctly rounded, for a positive normal x. */
  static float scale(float x, int n) {
    return round(significand(x), exponent(x) + n - FRACTION_BITS);
  }

  /**
   * The float nearest to integer * 2^n, for a positive integer. A caller that has dropped bits sets
   * the lowest, and keeps at least two more than a float holds.
   */
  static float round(int integer, int n) {
    int zeros = Integer.numberOfLeadingZeros(integer);
    int aligned = integer << (zeros - 1);
    int exponent = n + Float.SIZE - 1 - zeros;
    int dropped = EXPONENT_BITS - 1 + Math.max(Float.MIN_EXPONENT - exponent, 0);
    int belowHalf = (1 << (dropped - 1)) - 1;
    int kept = (aligned + belowHalf + ((aligned >>> dropped) & 1)) >>> dropped;
    // The hidden bit, or the carry out of it, adds itself to the exponent field.
    int result = (Math.max(exponent - Float.MIN_EXPONENT, 0) << FRACTION_BITS) + kept;
    return fromBits(exponent > BIAS ? INFINITY : dropped >= Float.SIZE ? 0 : result);
  }
}
