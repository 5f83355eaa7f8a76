package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.FloatBits.fromBits;
import static dev.merapi.translator.library.FloatPair.fused;
import static dev.merapi.translator.library.Hardware.has;
import static dev.merapi.translator.library.Hardware.mulAdd;

import dev.merapi.translator.ir.Quirk;

/** The exact operations on floats, with Java's results whatever the driver gives. */
final class FloatArithmetic {
  private static final int FRACTION_BITS = FloatBits.FRACTION_BITS;

  /** Quotients and roots in integers carry these bits beyond a float's, for rounding. */
  private static final int EXTRA_BITS = 3;

  private FloatArithmetic() {}

  /** 1 / x within a few ulps. */
  static float estimateReciprocal(float x) {
    return Hardware.divide(1, x);
  }

  /** 1 / sqrt(x) within a few ulps. */
  static float estimateInverseSqrt(float x) {
    return Hardware.inverseSqrt(x);
  }

  static float divide(float a, float b) {
    return has(Quirk.EXACT_FLOAT_DIVISION) ? Hardware.divide(a, b) : divideInSoftware(a, b);
  }

  /** 1 / x by two fused steps, which costs less than an exact division instruction. */
  static float reciprocal(float x) {
    float root = Hardware.inverseSqrt(Math.abs(x));
    float estimate = root * FloatBits.flipSign(root, x);
    float near = mulAdd(mulAdd(-x, estimate, 1), estimate, estimate);
    float error = mulAdd(-x, near, 1);
    float result = mulAdd(error, near, near);
    // From so near, a step rounds correctly (Markstein). Special and flushed values fail the test.
    return has(Quirk.FUSED_FLOAT_FMA) && Math.abs(error) < 0x1p-24f ? result : divide(1, x);
  }

  /** What {@link #divideAgain} needs of a divisor: its reciprocal if both are normal, else NaN. */
  static float reusableReciprocal(float b) {
    boolean normal = Math.abs(b) >= Float.MIN_NORMAL && Math.abs(b) <= 1 / Float.MIN_NORMAL;
    float reciprocal = divide(1, b);
    return normal ? reciprocal : Float.NaN;
  }

  /**
   * With a correctly rounded reciprocal, one fused step rounds a quotient correctly (Brisebarre,
   * Muller and Raina), unless it or its remainder is near underflow. An overflow gives NaN, which
   * also fails the test.
   */
  static float divideAgain(float a, float b, float reciprocal) {
    float estimate = a * reciprocal;
    float quotient = mulAdd(mulAdd(-b, estimate, a), reciprocal, estimate);
    float least = mulAdd(Math.abs(reciprocal), 0x1p-77f, 2 * Float.MIN_NORMAL);
    return has(Quirk.FUSED_FLOAT_FMA) && Math.abs(quotient) > least ? quotient : divide(a, b);
  }

  private static float divideInSoftware(float a, float b) {
    Hardware.outOfLine();
    float dividend = FloatBits.abs(a);
    float divisor = FloatBits.abs(b);
    boolean moderate =
        (FloatBits.isModerate(dividend) || bits(dividend) == 0) && FloatBits.isModerate(divisor);
    float size =
        has(Quirk.FUSED_FLOAT_FMA) && moderate
            ? divideByFma(dividend, divisor)
            : divideInIntegers(dividend, divisor);
    return FloatBits.flipSign(FloatBits.flipSign(size, a), b);
  }

  /** One step leaves a neighbour of the quotient, and the nearer one has the lesser remainder. */
  private static float divideByFma(float a, float b) {
    float reciprocal = estimateReciprocal(b);
    float estimate = a * reciprocal;
    float quotient = mulAdd(mulAdd(-estimate, b, a), reciprocal, estimate);
    float remainder = mulAdd(-quotient, b, a);
    float other = fromBits(bits(quotient) + (remainder < 0 ? -1 : 1));
    return Math.abs(mulAdd(-other, b, a)) < Math.abs(remainder) ? other : quotient;
  }

  private static float divideInIntegers(float a, float b) {
    Hardware.outOfLine();
    int shift = FRACTION_BITS + EXTRA_BITS;
    int divisor = FloatBits.significand(b);
    float reciprocal = estimateReciprocal((float) divisor);
    int dividend = FloatBits.significand(a);
    int quotient = (int) ((float) dividend * reciprocal * FloatBits.powerOfTwo(shift));
    // The estimate is so near that the remainder is right although both its terms overflow.
    quotient += floorOfNearly((float) ((dividend << shift) - quotient * divisor) * reciprocal);
    int remainder = (dividend << shift) - quotient * divisor;
    int exponent = FloatBits.exponent(a) - FloatBits.exponent(b) - shift;
    float result = FloatBits.round(withStickyBit(quotient, remainder), exponent);
    return FloatBits.isOrdinary(a) && FloatBits.isOrdinary(b) ? result : specialQuotient(a, b);
  }

  private static float specialQuotient(float a, float b) {
    int dividend = bits(a);
    int divisor = bits(b);
    boolean invalid = (dividend == divisor) || Float.isNaN(a) || Float.isNaN(b);
    return invalid ? Float.NaN : dividend > divisor ? Float.POSITIVE_INFINITY : 0;
  }

  /** The floor of the small number that x estimates, or one more. */
  private static int floorOfNearly(float x) {
    return (int) (x + 1024.5f) - 1024;
  }

  /** Finishes a quotient or a root that is one too large if its remainder is negative. */
  private static int withStickyBit(int result, int remainder) {
    return (remainder < 0 ? result - 1 : result) | (remainder != 0 ? 1 : 0);
  }

  static float sqrt(float x) {
    return has(Quirk.EXACT_FLOAT_SQRT)
        ? Hardware.sqrt(x)
        : has(Quirk.FLOAT_SQRT_FROM_ESTIMATE) ? sqrtFromEstimate(x) : sqrtInSoftware(x);
  }

  /** Right only with {@link Quirk#FLOAT_SQRT_FROM_ESTIMATE}, which the self-test tries it for. */
  static float sqrtFromEstimate(float x) {
    float y = isTiny(x) ? x * 0x1p64f : x;
    float inverse = Hardware.inverseSqrt(y);
    float root = refineRoot(y, inverse);
    float result = isTiny(x) ? root * 0x1p-32f : root;
    // Only for zero and infinity is the estimate its own half.
    return 0.5f * inverse == inverse ? y : result;
  }

  /** Whether the error of x's root could underflow. */
  private static boolean isTiny(float x) {
    return x < 0x1p-64f;
  }

  private static float refineRoot(float x, float inverse) {
    float root = x * inverse;
    return mulAdd(mulAdd(-root, root, x), 0.5f * inverse, root);
  }

  /** {@code 1 / (float) Math.sqrt(x)}, with both its roundings. */
  static float reciprocalOfSqrt(float x) {
    return has(Quirk.FLOAT_SQRT_FROM_ESTIMATE)
        ? reciprocalOfSqrtFromEstimate(x)
        : divide(1, sqrt(x));
  }

  /** As {@link #sqrtFromEstimate}: the one estimate serves for the division too. */
  static float reciprocalOfSqrtFromEstimate(float x) {
    float y = isTiny(x) ? x * 0x1p64f : x;
    float estimate = Hardware.inverseSqrt(y);
    float root = refineRoot(y, estimate);
    float inverse = mulAdd(mulAdd(-root, estimate, 1), estimate, estimate);
    inverse = mulAdd(mulAdd(-root, inverse, 1), inverse, inverse);
    // A step from within an ulp rounds correctly, but for a divisor of all ones (Markstein).
    inverse = (~bits(root) & FloatBits.FRACTION) == 0 ? fromBits(bits(inverse) | 1) : inverse;
    // The steps turn zero and infinity into NaN, and there the estimate was right.
    inverse = Float.isNaN(inverse) ? estimate : inverse;
    return isTiny(x) ? inverse * 0x1p32f : inverse;
  }

  private static float sqrtInSoftware(float x) {
    return has(Quirk.FUSED_FLOAT_FMA) && FloatBits.isModerate(x) ? sqrtByFma(x) : sqrtInIntegers(x);
  }

  /** Tuckerman's test: r is the nearest root if x lies between its products with its neighbours. */
  private static float sqrtByFma(float x) {
    float inverse = estimateInverseSqrt(x);
    float estimate = x * inverse;
    float root = mulAdd(mulAdd(-estimate, estimate, x), 0.5f * inverse, estimate);
    float above = fromBits(bits(root) + 1);
    float below = fromBits(bits(root) - 1);
    return mulAdd(-root, above, x) > 0 ? above : mulAdd(-root, below, x) > 0 ? root : below;
  }

  private static float sqrtInIntegers(float x) {
    Hardware.outOfLine();
    int precision = FRACTION_BITS + EXTRA_BITS - 1;
    int exponent = FloatBits.exponent(x);
    float mantissa = FloatBits.scaleNormal(FloatBits.mantissa(x), exponent & 1);
    float inverse = estimateInverseSqrt(mantissa);
    int root = (int) (mantissa * inverse * FloatBits.powerOfTwo(precision));
    int square = FloatBits.significand(x) << (2 * precision - FRACTION_BITS + (exponent & 1));
    // The estimate is so near that the remainder is right although both its terms overflow.
    float slope = inverse * FloatBits.powerOfTwo(-precision - 1);
    root += floorOfNearly((float) (square - root * root) * slope);
    float result =
        FloatBits.round(withStickyBit(root, square - root * root), (exponent >> 1) - precision);
    boolean invalid = FloatBits.isNegative(x) && (FloatBits.magnitude(x) != 0);
    return invalid ? Float.NaN : FloatBits.isOrdinary(x) ? result : x;
  }

  static float fma(float a, float b, float c) {
    return has(Quirk.FUSED_FLOAT_FMA) ? mulAdd(a, b, c) : fmaInIntegers(a, b, c);
  }

  private static float fmaInIntegers(float a, float b, float c) {
    Hardware.outOfLine();
    Term sum = term(a).times(term(b)).plus(term(c));
    float size =
        FloatBits.round((int) sum.leadingBits(Float.SIZE - 2), sum.exponent() - (Float.SIZE - 3));
    float result = sum.isZero() ? 0 : FloatBits.flipSign(size, sum.negative() ? -1 : 1);
    float ofOrdinaryProduct =
        FloatBits.isOrdinary(c) ? result : FloatBits.magnitude(c) == 0 ? a * b : c;
    return FloatBits.isOrdinary(a) && FloatBits.isOrdinary(b) ? ofOrdinaryProduct : a * b + c;
  }

  private static Term term(float x) {
    long significand = (long) FloatBits.significand(x) << (Long.SIZE - 1 - FRACTION_BITS);
    return new Term(FloatBits.isNegative(x), new Wide(significand, 0), FloatBits.exponent(x));
  }

  /** The lesser of two numbers, or anything if one is NaN. So is {@link #max}. */
  static float min(float a, float b) {
    return has(Quirk.FLOAT_MIN_ORDERS_ZEROS) ? Hardware.min(a, b) : precedes(a, b) ? a : b;
  }

  static float max(float a, float b) {
    return has(Quirk.FLOAT_MIN_ORDERS_ZEROS) ? Hardware.max(a, b) : precedes(a, b) ? b : a;
  }

  /** The order of different numbers, with -0 before +0. Negative ones have their bits reversed. */
  private static boolean precedes(float a, float b) {
    return (bits(a) < bits(b)) != ((bits(a) & bits(b)) < 0);
  }

  /** Java's {@code a % b}. */
  static float remainder(float a, float b) {
    float dividend = FloatBits.abs(a);
    float divisor = FloatBits.abs(b);
    boolean near = FloatBits.isModerate(divisor) && (dividend < divisor * 0x1p20f);
    float result = near ? nearRemainder(dividend, divisor) : remainderInIntegers(dividend, divisor);
    return FloatBits.flipSign(result, a);
  }

  private static float nearRemainder(float dividend, float divisor) {
    // The quotient is the right one or one more, so what it leaves is exact.
    float quotient = Hardware.floor(mulAdd(dividend, estimateReciprocal(divisor), 0.5f));
    float rest = fused(-quotient, divisor, dividend);
    return dividend < divisor ? dividend : rest < 0 ? rest + divisor : rest;
  }

  static float ieeeRemainder(float a, float b) {
    float divisor = FloatBits.abs(b);
    // Modulo twice the divisor, a tie is seen to go to the even quotient.
    float rest = remainder(FloatBits.abs(a), divisor + divisor);
    float once = rest - divisor;
    float nearest = rest + rest > divisor ? (once + once >= divisor ? once - divisor : once) : rest;
    return FloatBits.flipSign(nearest, a);
  }

  private static float remainderInIntegers(float dividend, float divisor) {
    Hardware.outOfLine();
    if (!Float.isFinite(dividend) || (bits(divisor) == 0) || Float.isNaN(divisor)) {
      return Float.NaN;
    }
    if (bits(dividend) < bits(divisor)) {
      return dividend;
    }
    long modulus = FloatBits.significand(divisor);
    long rest = FloatBits.significand(dividend);
    int shift = FloatBits.exponent(dividend) - FloatBits.exponent(divisor);
    do {
      int step = Math.min(shift, Long.SIZE - 2 - FRACTION_BITS);
      rest = (rest << step) % modulus;
      shift -= step;
    } while (shift > 0);
    return rest == 0 ? 0 : FloatBits.round((int) rest, FloatBits.exponent(divisor) - FRACTION_BITS);
  }
}
