package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.FloatPair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Logarithms and powers of a float, in float arithmetic. */
final class FloatLogarithm {
  private static final float SQRT_HALF = 0x1.6a09e6p-1f;
  private static final float TWO_THIRDS = 2f / 3;

  private FloatLogarithm() {}

  /** A positive number as 2^exponent * mantissa. */
  private record Split(int exponent, float mantissa) {
    /** Splits a positive normal x so that the mantissa is in [least, 2 * least). */
    static Split ofNormal(float x, float least) {
      int exponent = (bits(x) - bits(least)) >> FloatBits.FRACTION_BITS;
      return new Split(exponent, FloatBits.scaleNormal(x, -exponent));
    }

    /** Splits the magnitude of any ordinary x. */
    static Split of(float x, float least) {
      Split split = ofNormal(FloatBits.mantissa(x), least);
      return new Split(split.exponent + FloatBits.exponent(x), split.mantissa);
    }

    /** u = 2 (m - 1) / (m + 1) for m = mantissa + tail, so that ln m = 2 atanh(u / 2). */
    FloatPair ratio(float tail) {
      FloatPair less = FloatPair.orderedSum(mantissa - 1, tail);
      return less.dividedBy(less.scaled(0.5f).addedTo(1)).normalised();
    }

    FloatPair plusExponent(FloatPair logOfMantissa) {
      float k = (float) exponent;
      return logOfMantissa.addedTo(k * FloatExponential.LN2_HI, k * FloatExponential.LN2_LO);
    }

    /** The logarithm, with a tail added to the mantissa, to about four bits beyond a float's. */
    FloatPair log(float tail) {
      FloatPair u = ratio(tail);
      float s = u.hi() * u.hi();
      // Minimax for (2 atanh(u / 2) - u) / u^3 in s = u^2, on |u| <= 0.3432.
      float p = mulAdd(0x1.31e132p-9f, s, 0x1.995ed2p-7f);
      p = mulAdd(p, s, 0x1.55557ap-4f);
      return plusExponent(new FloatPair(u.hi(), mulAdd(s * u.hi(), p, u.lo())));
    }

    /** The logarithm, good enough to be multiplied by any exponent that keeps a power in range. */
    FloatPair preciseLog() {
      FloatPair u = ratio(0);
      FloatPair square = u.times(u);
      float s = square.hi();
      // As in log, but longer, and with the leading terms in pairs.
      float p = mulAdd(0x1.e2eeaep-12f, s, 0x1.243908p-9f);
      p = mulAdd(p, s, 0x1.999a7ap-7f);
      FloatPair series = FloatPair.orderedSum(0x1.555554p-4f, mulAdd(s, p, 0x1.fb022cp-29f));
      return plusExponent(series.times(square).times(u).addedTo(u.hi(), u.lo())).normalised();
    }
  }

  static float log(float x) {
    float result = logOf(Split.ofNormal(x, TWO_THIRDS));
    return FloatBits.isPositiveNormal(x) ? result : unusualLog(x);
  }

  /** Needs no division, for a mantissa in [2/3, 4/3). */
  private static float logOf(Split split) {
    float f = split.mantissa() - 1;
    // Minimax for (ln(1 + f) - f) / f^2 on |f| <= 1/3, less its constant term.
    float p = mulAdd(-0x1.07c76p-3f, f, 0x1.1e688ep-3f);
    p = mulAdd(p, f, -0x1.f3335ep-4f);
    p = mulAdd(p, f, 0x1.1ed634p-3f);
    p = mulAdd(p, f, -0x1.559c42p-3f);
    p = mulAdd(p, f, 0x1.99d046p-3f);
    p = mulAdd(p, f, -0x1.fffefcp-3f);
    p = mulAdd(p, f, 0x1.555506p-2f);
    float logOfMantissa = fused(fused(p, f, -0x1p-1f), f * f, f);
    return fused((float) split.exponent(), 0x1.62e43p-1f, logOfMantissa);
  }

  private static float unusualLog(float x) {
    Hardware.outOfLine();
    return orSpecial(x, logOf(Split.of(x, TWO_THIRDS)));
  }

  /** The logarithm's value where x is not a positive finite number, else the given one. */
  private static float orSpecial(float x, float log) {
    float ofPositive = FloatBits.isOrdinary(x) ? log : x;
    return FloatBits.magnitude(x) == 0
        ? Float.NEGATIVE_INFINITY
        : FloatBits.isNegative(x) ? Float.NaN : ofPositive;
  }

  static float log10(float x) {
    FloatPair log10OfE = new FloatPair(0x1.bcb7b2p-2f, -0x1.5b235ep-27f);
    return orSpecial(x, Split.of(x, SQRT_HALF).log(0).normalised().times(log10OfE).rounded());
  }

  static float log1p(float x) {
    FloatPair sum = FloatPair.sum(1, x);
    Split split = Split.ofNormal(sum.hi(), SQRT_HALF);
    // Long before the exponent leaves the range of powerOfTwo, the tail has stopped mattering.
    float tail = sum.lo() * FloatBits.powerOfTwo(-Math.min(split.exponent(), 100));
    return FloatRounding.orSelfIfTiny(x, orSpecial(sum.hi(), split.log(tail).rounded()));
  }

  static float pow(float x, float y) {
    FloatPair log = Split.of(x, SQRT_HALF).preciseLog().times(y);
    FloatExponential.Power power = FloatExponential.Power.of(log.hi(), log.lo());
    float mantissa = power.mantissa();
    return FloatBits.isPositiveNormal(x) && (Math.abs(log.hi()) < FloatExponential.NORMAL_LIMIT)
        ? FloatBits.scaleNormal(mantissa, power.exponent())
        : unusualPower(x, y, log.hi(), mantissa, power.exponent());
  }

  private static float unusualPower(float x, float y, float log, float mantissa, int exponent) {
    Hardware.outOfLine();
    if (FloatBits.isOrdinary(x)) {
      return withSignOfPower(x, y, FloatExponential.extremeExp(log, mantissa, exponent));
    }
    boolean vanishes = (FloatBits.magnitude(x) == 0) != FloatBits.isNegative(y);
    float size = vanishes ? 0 : Float.POSITIVE_INFINITY;
    float result =
        Float.isNaN(x) || Float.isNaN(y)
            ? Float.NaN
            : isOdd(y) ? FloatBits.flipSign(size, x) : size;
    return FloatBits.magnitude(y) == 0 ? 1 : result;
  }

  /** x^y from |x|^y, for an ordinary x. */
  static float withSignOfPower(float x, float y, float size) {
    float ofNegative = !isInteger(y) ? Float.NaN : isOdd(y) ? FloatBits.flipSign(size, x) : size;
    return FloatBits.isNegative(x) ? ofNegative : size;
  }

  private static boolean isInteger(float y) {
    return bits(FloatRounding.floor(y)) == bits(y);
  }

  private static boolean isOdd(float y) {
    return isInteger(y) && (Hardware.floor(0.5f * y) != 0.5f * y);
  }
}
