package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.SoftwareDoubles.BIAS;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.FLOAT_FRACTION_BITS;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.FRACTION_BITS;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.field;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.isNormal;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.normalSignificand;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.pack;
import static dev.merapi.translator.numerics.library.SoftwareDoubles.withSignOfProduct;

/**
 * Quotients and square roots for a device that has no doubles. Newton's step takes an estimate in
 * float to 29 bits. That gives the result's first 30 bits, and from their remainder 24 more, to
 * within one half. The sign of the last remainder settles it. Remainders are small, and so right
 * although their terms overflow.
 */
@SuppressWarnings("ShortCircuitBoolean") // One test of several conditions makes one branch.
final class SoftwareQuotients {
  private SoftwareQuotients() {}

  static double divide(double a, double b) {
    long dividend = normalSignificand(a);
    long divisor = normalSignificand(b);
    int borrow = dividend < divisor ? 1 : 0;
    int field = field(a) - field(b) + BIAS - borrow;
    // A normal quotient is never a tie.
    double size = pack(field, (quotient(dividend << borrow, divisor) + 2) >>> 2);
    return isNormal(field(a)) & isNormal(field(b)) & isNormal(field)
        ? withSignOfProduct(size, a, b)
        : unusualQuotient(a, b);
  }

  private static double unusualQuotient(double a, double b) {
    Hardware.outOfLine();
    int borrow = Bits.significand(a) < Bits.significand(b) ? 1 : 0;
    long quotient = quotient(Bits.significand(a) << borrow, Bits.significand(b));
    int exponent = Bits.exponent(a) - Bits.exponent(b) - borrow - (FRACTION_BITS + 2);
    double size =
        Bits.isOrdinary(a) & Bits.isOrdinary(b)
            ? Bits.round(quotient, exponent)
            : ExactArithmetic.specialQuotient(Bits.abs(a), Bits.abs(b));
    return withSignOfProduct(size, a, b);
  }

  /** 2^54 a / b, with its lowest bit set if inexact, for a significand b and an a in [b, 2b). */
  private static long quotient(long a, long b) {
    int estimate = (int) (Hardware.divide(1, leadingFloat(b, 0)) * 0x1p30f);
    int inverse = refine(estimate, (1L << 60) - (long) (int) (b >>> 22) * estimate);
    int first = (int) (((long) (int) (a >>> 23) * inverse) >>> 30);
    long rest = (a << 29) - LongWords.join(0, first) * b;
    int second = nextBits((int) (rest >> 25), inverse);
    long remainder = (rest << 24) - second * b;
    return (joined(first, second, remainder) << 1) | (remainder != 0 ? 1 : 0);
  }

  static double sqrt(double x) {
    double root = root(normalSignificand(x), field(x) - BIAS);
    return Hardware.isBelowUnsigned(LongWords.high(Bits.bits(x)) - (1 << 20), 2 * BIAS << 20)
        ? root
        : unusualRoot(x);
  }

  private static double unusualRoot(double x) {
    Hardware.outOfLine();
    return ExactArithmetic.orSpecialRoot(x, root(Bits.significand(x), Bits.exponent(x)));
  }

  private static double root(long significand, int exponent) {
    long square = significand << (exponent & 1);
    int leading = (int) (square >>> 23);
    int estimate = (int) (Hardware.inverseSqrt(leadingFloat(significand, exponent & 1)) * 0x1p30f);
    int rough = (int) (((long) leading * estimate) >>> 30);
    int inverse = refine(estimate, (1L << 59) - (long) rough * estimate);
    int first = (int) (((long) leading * inverse) >>> 30);
    int second = nextBits((int) (((square << 6) - (long) first * first) >> 3), inverse);
    long near = joined(first, second, 0);
    // A root is never a tie.
    long twice = joined(first, second, (square << 54) - near * near);
    return pack((exponent >> 1) + BIAS, (twice + 1) >>> 1);
  }

  /** The leading bits of a significand, as a float with this exponent. */
  private static float leadingFloat(long significand, int exponent) {
    int leading = (int) (significand >>> (FRACTION_BITS - FLOAT_FRACTION_BITS));
    return Float.intBitsToFloat(
        leading + ((Float.MAX_EXPONENT - 1 + exponent) << FLOAT_FRACTION_BITS));
  }

  /** Newton's step, for a relative error in units of 2^-60. */
  private static int refine(int estimate, long error) {
    return estimate + (int) (((long) estimate * (int) (error >> 20)) >> 40);
  }

  private static int nextBits(int rest, int inverse) {
    return (LongWords.high((long) rest * inverse) + 1) >> 1;
  }

  /** The floor of a result, from an estimate that is one too large if its remainder is negative. */
  private static long joined(int first, int second, long remainder) {
    return (LongWords.join(0, first) << 24) + (second + (LongWords.high(remainder) >> 31));
  }
}
