package dev.merapi.translator.library;

import static dev.merapi.translator.library.DoubleBits.bits;
import static dev.merapi.translator.library.DoubleBits.fromBits;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Rounding of doubles to whole numbers, and conversions with Java's results. */
final class DoubleRounding {
  /** Adding this leaves no fraction, and the integer in the sum's lowest bits. */
  private static final double SHIFTER = 0x1.8p52;

  private DoubleRounding() {}

  /** A whole number, as a double and as an int. */
  record Nearest(double value, int integer) {}

  /**
   * The whole number nearest to a * b, if that is far below {@link #SHIFTER}, with no conversion.
   */
  static Nearest nearest(double a, double b) {
    double shifted = mulAdd(a, b, SHIFTER);
    return new Nearest(shifted - SHIFTER, (int) bits(shifted));
  }

  /**
   * Finishes a function that is x + O(x^2). Returning x itself keeps the sign of a zero, and a
   * subnormal that arithmetic might flush.
   */
  static double orSelfIfTiny(double x, double result) {
    return Math.abs(x) < 0x1p-55 ? x : result;
  }

  static double floor(double x) {
    return Hardware.isBelowUnsigned(bits(x) - (DoubleBits.SIGN + 1), DoubleBits.FRACTION)
        ? -1
        : withSignOf(x, Hardware.floor(x));
  }

  static double ceil(double x) {
    return Hardware.isBelowUnsigned(bits(x) - 1, DoubleBits.FRACTION)
        ? 1
        : withSignOf(x, Hardware.ceil(x));
  }

  static double rint(double x) {
    return withSignOf(x, Hardware.rint(x));
  }

  /** A driver may lose the sign of a zero. */
  private static double withSignOf(double x, double whole) {
    return fromBits(bits(whole) | (bits(x) & DoubleBits.SIGN));
  }

  static int toInt(double x) {
    int converted = (int) (Math.abs(x) < 0x1p31 ? x : 0);
    return x >= 0x1p31 ? Integer.MAX_VALUE : x <= -0x1p31 ? Integer.MIN_VALUE : converted;
  }

  static long toLong(double x) {
    long converted = (long) (Math.abs(x) < 0x1p63 ? x : 0);
    return x >= 0x1p63 ? Long.MAX_VALUE : x <= -0x1p63 ? Long.MIN_VALUE : converted;
  }
}
