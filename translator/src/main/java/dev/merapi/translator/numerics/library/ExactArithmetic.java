package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.Hardware.has;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Pair.fused;
import static dev.merapi.translator.numerics.library.Pair.fuses;
import static dev.merapi.translator.numerics.library.Precision.isFloat;
import static dev.merapi.translator.numerics.library.Precision.pick;

import dev.merapi.translator.ir.attribute.Quirk;

/** The exact operations on floats and doubles, with Java's results whatever the driver gives. */
final class ExactArithmetic {
  /** Quotients and roots in integers carry these bits beyond the type's, for rounding. */
  private static final int EXTRA_BITS = 3;

  private ExactArithmetic() {}

  /** 1 / x within a few ulps. */
  static double estimateReciprocal(double x) {
    double estimate = Hardware.divide(1, x);
    if (isFloat()) {
      return estimate;
    }
    // Vulkan promises only a float's precision, which one cubic step triples.
    double error = mulAdd(-x, estimate, 1);
    double refined = mulAdd(estimate, mulAdd(error, error, error), estimate);
    return has(Quirk.EXACT_DOUBLE_DIVISION) ? estimate : refined;
  }

  /** 1 / sqrt(x) within a few ulps. */
  static double estimateInverseSqrt(double x) {
    double estimate = Hardware.inverseSqrt(x);
    if (isFloat()) {
      return estimate;
    }
    double error = mulAdd(-x * estimate, estimate, 1);
    return mulAdd(estimate * error, mulAdd(0.375, error, 0.5), estimate);
  }

  static double divide(double a, double b) {
    return has(pick(Quirk.EXACT_FLOAT_DIVISION, Quirk.EXACT_DOUBLE_DIVISION))
        ? Hardware.divide(a, b)
        : divideInSoftware(a, b);
  }

  /** What {@link #divideAgain} needs of a divisor: its reciprocal if both are normal, else NaN. */
  static double reusableReciprocal(double b) {
    boolean normal = Math.abs(b) >= leastNormal() && Math.abs(b) <= 1 / leastNormal();
    double reciprocal = divide(1, b);
    return normal ? reciprocal : Double.NaN;
  }

  /**
   * With a correctly rounded reciprocal, one fused step rounds a quotient correctly (Brisebarre,
   * Muller and Raina), unless it or its remainder is near underflow. An overflow gives NaN, which
   * also fails the test.
   */
  static double divideAgain(double a, double b, double reciprocal) {
    double estimate = a * reciprocal;
    double quotient = mulAdd(mulAdd(-b, estimate, a), reciprocal, estimate);
    double least = mulAdd(Math.abs(reciprocal), pick(0x1p-77f, 0x1p-915), 2 * leastNormal());
    return fuses() && Math.abs(quotient) > least ? quotient : divide(a, b);
  }

  private static double leastNormal() {
    return pick(Float.MIN_NORMAL, Double.MIN_NORMAL);
  }

  private static double divideInSoftware(double a, double b) {
    Hardware.outOfLine();
    double dividend = Bits.abs(a);
    double divisor = Bits.abs(b);
    boolean moderate =
        (Bits.isModerate(dividend) || bits(dividend) == 0) && Bits.isModerate(divisor);
    double size =
        fuses() && moderate ? divideByFma(dividend, divisor) : divideInIntegers(dividend, divisor);
    return Bits.flipSign(Bits.flipSign(size, a), b);
  }

  /** One step leaves a neighbour of the quotient, and the nearer one has the lesser remainder. */
  private static double divideByFma(double a, double b) {
    double reciprocal = estimateReciprocal(b);
    double estimate = a * reciprocal;
    double quotient = mulAdd(mulAdd(-estimate, b, a), reciprocal, estimate);
    double remainder = mulAdd(-quotient, b, a);
    double other = fromBits(bits(quotient) + (remainder < 0 ? -1 : 1));
    return Math.abs(mulAdd(-other, b, a)) < Math.abs(remainder) ? other : quotient;
  }

  private static double divideInIntegers(double a, double b) {
    Hardware.outOfLine();
    int shift = Bits.fractionBits() + EXTRA_BITS;
    long divisor = Bits.significand(b);
    double reciprocal = estimateReciprocal((double) divisor);
    long dividend = Bits.significand(a);
    long quotient = (long) ((double) dividend * reciprocal * Bits.powerOfTwo(shift));
    // The estimate is so near that the remainder is right although both its terms overflow.
    quotient += floorOfNearly((double) ((dividend << shift) - quotient * divisor) * reciprocal);
    long remainder = (dividend << shift) - quotient * divisor;
    int exponent = Bits.exponent(a) - Bits.exponent(b) - shift;
    double result = Bits.round(withStickyBit(quotient, remainder), exponent);
    return Bits.isOrdinary(a) && Bits.isOrdinary(b) ? result : specialQuotient(a, b);
  }

  /** The quotient of magnitudes that are not both ordinary. */
  static double specialQuotient(double a, double b) {
    long dividend = bits(a);
    long divisor = bits(b);
    boolean invalid = (dividend == divisor) || Double.isNaN(a) || Double.isNaN(b);
    return invalid ? Double.NaN : dividend > divisor ? Double.POSITIVE_INFINITY : 0;
  }

  /** The floor of the small number that x estimates, or one more. */
  private static long floorOfNearly(double x) {
    return (long) (x + 1024.5) - 1024;
  }

  /** Finishes a quotient or a root that is one too large if its remainder is negative. */
  private static long withStickyBit(long result, long remainder) {
    return (remainder < 0 ? result - 1 : result) | (remainder != 0 ? 1 : 0);
  }

  static double sqrt(double x) {
    return has(pick(Quirk.EXACT_FLOAT_SQRT, Quirk.EXACT_DOUBLE_SQRT))
        ? Hardware.sqrt(x)
        : isFloat() && has(Quirk.FLOAT_SQRT_FROM_ESTIMATE)
            ? FloatShortcuts.sqrtFromEstimate((float) x)
            : sqrtInSoftware(x);
  }

  private static double sqrtInSoftware(double x) {
    return fuses() && Bits.isModerate(x) ? sqrtByFma(x) : sqrtInIntegers(x);
  }

  /** Tuckerman's test: r is the nearest root if x lies between its products with its neighbours. */
  private static double sqrtByFma(double x) {
    double inverse = estimateInverseSqrt(x);
    double estimate = x * inverse;
    double root = mulAdd(mulAdd(-estimate, estimate, x), 0.5 * inverse, estimate);
    double above = fromBits(bits(root) + 1);
    double below = fromBits(bits(root) - 1);
    return mulAdd(-root, above, x) > 0 ? above : mulAdd(-root, below, x) > 0 ? root : below;
  }

  private static double sqrtInIntegers(double x) {
    Hardware.outOfLine();
    int precision = Bits.fractionBits() + EXTRA_BITS - 1;
    int exponent = Bits.exponent(x);
    double mantissa = Bits.scaleNormal(Bits.mantissa(x), exponent & 1);
    double inverse = estimateInverseSqrt(mantissa);
    long root = (long) (mantissa * inverse * Bits.powerOfTwo(precision));
    long square = Bits.significand(x) << (2 * precision - Bits.fractionBits() + (exponent & 1));
    // The estimate is so near that the remainder is right although both its terms overflow.
    double slope = inverse * Bits.powerOfTwo(-precision - 1);
    root += floorOfNearly((double) (square - root * root) * slope);
    double result =
        Bits.round(withStickyBit(root, square - root * root), (exponent >> 1) - precision);
    return orSpecialRoot(x, result);
  }

  /** The square root where x is not a positive finite number, else the given one. */
  static double orSpecialRoot(double x, double root) {
    boolean invalid = Bits.isNegative(x) && (Bits.magnitude(x) != 0);
    return invalid ? Double.NaN : Bits.isOrdinary(x) ? root : x;
  }

  static double fma(double a, double b, double c) {
    return fuses() ? mulAdd(a, b, c) : fmaInIntegers(a, b, c);
  }

  private static double fmaInIntegers(double a, double b, double c) {
    Hardware.outOfLine();
    Term sum = term(a).times(term(b)).plus(term(c));
    double size =
        Bits.round(
            isFloat() ? sum.leadingInt() : sum.leadingLong(), sum.exponent() - (Bits.size() - 3));
    double result = sum.isZero() ? 0 : Bits.flipSign(size, sum.negative() ? -1 : 1);
    double ofOrdinaryProduct = Bits.isOrdinary(c) ? result : Bits.magnitude(c) == 0 ? a * b : c;
    return Bits.isOrdinary(a) && Bits.isOrdinary(b) ? ofOrdinaryProduct : a * b + c;
  }

  private static Term term(double x) {
    return Term.of(Bits.isNegative(x), Bits.significand(x), Bits.exponent(x));
  }

  /** The lesser of two numbers, or anything if one is NaN. So is {@link #max}. */
  static double min(double a, double b) {
    return ordersZeros() ? Hardware.min(a, b) : precedes(a, b) ? a : b;
  }

  static double max(double a, double b) {
    return ordersZeros() ? Hardware.max(a, b) : precedes(a, b) ? b : a;
  }

  private static boolean ordersZeros() {
    return has(pick(Quirk.FLOAT_MIN_ORDERS_ZEROS, Quirk.DOUBLE_MIN_ORDERS_ZEROS));
  }

  /** The order of different numbers, with -0 before +0. Negative ones have their bits reversed. */
  static boolean precedes(double a, double b) {
    return (bits(a) < bits(b)) != ((bits(a) & bits(b)) < 0);
  }

  /** Java's {@code a % b}. */
  static double remainder(double a, double b) {
    double dividend = Bits.abs(a);
    double divisor = Bits.abs(b);
    boolean near = Bits.isModerate(divisor) && (dividend < divisor * pick(0x1p20f, 0x1p48));
    double result =
        near ? nearRemainder(dividend, divisor) : remainderInIntegers(dividend, divisor);
    return Bits.flipSign(result, a);
  }

  private static double nearRemainder(double dividend, double divisor) {
    // The quotient is the right one or one more, so what it leaves is exact.
    double quotient = Hardware.floor(mulAdd(dividend, estimateReciprocal(divisor), 0.5));
    double rest = fused(-quotient, divisor, dividend);
    return dividend < divisor ? dividend : rest < 0 ? rest + divisor : rest;
  }

  static double ieeeRemainder(double a, double b) {
    double divisor = Bits.abs(b);
    // Modulo twice the divisor, a tie is seen to go to the even quotient.
    double rest = remainder(Bits.abs(a), divisor + divisor);
    double once = rest - divisor;
    double nearest =
        rest + rest > divisor ? (once + once >= divisor ? once - divisor : once) : rest;
    return Bits.flipSign(nearest, a);
  }

  private static double remainderInIntegers(double dividend, double divisor) {
    Hardware.outOfLine();
    if (!Double.isFinite(dividend) || (bits(divisor) == 0) || Double.isNaN(divisor)) {
      return Double.NaN;
    }
    if (bits(dividend) < bits(divisor)) {
      return dividend;
    }
    int shift = Bits.exponent(dividend) - Bits.exponent(divisor);
    long rest = Wide.shiftedRemainder(Bits.significand(dividend), shift, Bits.significand(divisor));
    return rest == 0 ? 0 : Bits.round(rest, Bits.exponent(divisor) - Bits.fractionBits());
  }
}
