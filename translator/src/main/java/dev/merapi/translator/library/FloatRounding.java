package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.FloatBits.fromBits;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Rounding of floats to whole numbers, and conversions with Java's results. */
final class FloatRounding {
  /** Adding this leaves no fraction, and the integer in the sum's lowest bits. */
  private static final float SHIFTER = 0x1.8p23f;

  private FloatRounding() {}

  /** A whole number, as a float and as an int. */
  record Nearest(float value, int integer) {}

  /**
   * The whole number nearest to a * b, if that is far below {@link #SHIFTER}, with no conversion.
   */
  static Nearest nearest(float a, float b) {
    float shifted = mulAdd(a, b, SHIFTER);
    return new Nearest(shifted - SHIFTER, bits(shifted) - bits(SHIFTER));
  }

  /**
   * Finishes a function that is x + O(x^2). Returning x itself keeps the sign of a zero, and a
   * subnormal that arithmetic might flush.
   */
  static float orSelfIfTiny(float x, float result) {
    return Math.abs(x) < 0x1p-26f ? x : result;
  }

  static float floor(float x) {
    return Hardware.isBelowUnsigned(bits(x) - (FloatBits.SIGN + 1), FloatBits.FRACTION)
        ? -1
        : withSignOf(x, Hardware.floor(x));
  }

  static float ceil(float x) {
    return Hardware.isBelowUnsigned(bits(x) - 1, FloatBits.FRACTION)
        ? 1
        : withSignOf(x, Hardware.ceil(x));
  }

  static float rint(float x) {
    return withSignOf(x, Hardware.rint(x));
  }

  /** A driver may lose the sign of a zero. */
  private static float withSignOf(float x, float whole) {
    return fromBits(bits(whole) | (bits(x) & FloatBits.SIGN));
  }

  static int toInt(float x) {
    int converted = (int) (Math.abs(x) < 0x1p31f ? x : 0);
    return x >= 0x1p31f ? Integer.MAX_VALUE : x <= -0x1p31f ? Integer.MIN_VALUE : converted;
  }

  static long toLong(float x) {
    long converted = (long) (Math.abs(x) < 0x1p63f ? x : 0);
    return x >= 0x1p63f ? Long.MAX_VALUE : x <= -0x1p63f ? Long.MIN_VALUE : converted;
  }
}
