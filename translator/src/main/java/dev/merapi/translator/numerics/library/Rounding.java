package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Precision.pick;

/** Rounding to whole numbers. */
final class Rounding {
  private Rounding() {}

  /** Adding this leaves no fraction, and the integer in the sum's lowest bits. */
  private static double shifter() {
    return pick(0x1.8p23f, 0x1.8p52);
  }

  /** A whole number, in floating point and as an int. */
  record Nearest(double value, int integer) {}

  /**
   * The whole number nearest to a * b, if that is far below {@link #shifter}, with no conversion.
   */
  static Nearest nearest(double a, double b) {
    double shifted = mulAdd(a, b, shifter());
    return new Nearest(shifted - shifter(), (int) bits(shifted) - (int) bits(shifter()));
  }

  /**
   * Finishes a function that is x + O(x^2). Returning x itself keeps the sign of a zero, and a
   * subnormal that arithmetic might flush.
   */
  static double orSelfIfTiny(double x, double result) {
    return Math.abs(x) < pick(0x1p-26f, 0x1p-55) ? x : result;
  }

  static double floor(double x) {
    return Hardware.isBelowUnsigned(bits(x) - (Bits.signBit() + 1), Bits.fraction())
        ? -1
        : withSignOf(x, Hardware.floor(x));
  }

  static double ceil(double x) {
    return Hardware.isBelowUnsigned(bits(x) - 1, Bits.fraction())
        ? 1
        : withSignOf(x, Hardware.ceil(x));
  }

  static double rint(double x) {
    return withSignOf(x, Hardware.rint(x));
  }

  /** A driver may lose the sign of a zero. */
  private static double withSignOf(double x, double whole) {
    return fromBits(bits(whole) | (bits(x) & Bits.signBit()));
  }
}
