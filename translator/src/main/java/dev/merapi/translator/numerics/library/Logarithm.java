package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Precision.isFloat;
import static dev.merapi.translator.numerics.library.Precision.pick;

/** Logarithms and powers. */
final class Logarithm {
  private static final double SQRT_HALF = 0x1.6a09e667f3bcdp-1;

  private Logarithm() {}

  /** A positive number as 2^exponent * mantissa. */
  private record Split(int exponent, double mantissa) {
    /** Splits a positive normal x so that the mantissa is in [least, 2 * least). */
    static Split ofNormal(double x, double least) {
      int exponent = (int) ((bits(x) - bits(least)) >> Bits.fractionBits());
      return new Split(exponent, Bits.scaleNormal(x, -exponent));
    }

    /** Splits the magnitude of any ordinary x. */
    static Split of(double x, double least) {
      Split split = ofNormal(Bits.mantissa(x), least);
      return new Split(split.exponent + Bits.exponent(x), split.mantissa);
    }

    /** u = 2 (m - 1) / (m + 1) for m = mantissa + tail, so that ln m = 2 atanh(u / 2). */
    Pair ratio(double tail) {
      Pair less = Pair.orderedSum(mantissa - 1, tail);
      return less.dividedBy(less.scaled(0.5).addedTo(1)).normalised();
    }

    Pair plusExponent(Pair logOfMantissa) {
      double k = (double) exponent;
      return logOfMantissa.addedTo(k * Exponential.ln2Hi(), k * Exponential.ln2Lo());
    }

    /** The logarithm, with a tail added to the mantissa, to about four bits beyond the type's. */
    Pair log(double tail) {
      Pair u = ratio(tail);
      double s = u.hi() * u.hi();
      double p = series(s);
      return plusExponent(new Pair(u.hi(), mulAdd(s * u.hi(), p, u.lo())));
    }

    /** The logarithm, good enough to be multiplied by any exponent that keeps a power in range. */
    Pair preciseLog() {
      Pair u = ratio(0);
      Pair square = u.times(u);
      Pair series = isFloat() ? seriesOfFloats(square) : seriesOfDoubles(square);
      return plusExponent(series.times(square).times(u).addedTo(u.hi(), u.lo())).normalised();
    }
  }

  static double log(double x) {
    double result = logOf(Split.ofNormal(x, leastMantissa()));
    return Bits.isPositiveNormal(x) ? result : unusualLog(x);
  }

  private static double leastMantissa() {
    return pick(2f / 3, SQRT_HALF);
  }

  private static double logOf(Split split) {
    return isFloat() ? logOfFloat(split) : split.log(0).rounded();
  }

  /** Needs no division, for a mantissa in [2/3, 4/3). */
  private static double logOfFloat(Split split) {
    double f = split.mantissa() - 1;
    // Minimax for (ln(1 + f) - f) / f^2 on |f| <= 1/3, less its constant term.
    double p = mulAdd(-0x1.07c76p-3f, f, 0x1.1e688ep-3f);
    p = mulAdd(p, f, -0x1.f3335ep-4f);
    p = mulAdd(p, f, 0x1.1ed634p-3f);
    p = mulAdd(p, f, -0x1.559c42p-3f);
    p = mulAdd(p, f, 0x1.99d046p-3f);
    p = mulAdd(p, f, -0x1.fffefcp-3f);
    p = mulAdd(p, f, 0x1.555506p-2f);
    double logOfMantissa = Pair.fused(Pair.fused(p, f, -0x1p-1f), f * f, f);
    return Pair.fused((double) split.exponent(), 0x1.62e43p-1f, logOfMantissa);
  }

  private static double unusualLog(double x) {
    Hardware.outOfLine();
    return orSpecial(x, logOf(Split.of(x, leastMantissa())));
  }

  /** The logarithm's value where x is not a positive finite number, else the given one. */
  private static double orSpecial(double x, double log) {
    double ofPositive = Bits.isOrdinary(x) ? log : x;
    return Bits.magnitude(x) == 0
        ? Double.NEGATIVE_INFINITY
        : Bits.isNegative(x) ? Double.NaN : ofPositive;
  }

  static double log10(double x) {
    Pair log10OfE = new Pair(0x1.bcb7b1526e50ep-2, pick(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57));
    return orSpecial(x, Split.of(x, SQRT_HALF).log(0).normalised().times(log10OfE).rounded());
  }

  static double log1p(double x) {
    Pair sum = Pair.sum(1, x);
    Split split = Split.ofNormal(sum.hi(), SQRT_HALF);
    // Long before the exponent leaves the range of powerOfTwo, the tail has stopped mattering.
    double tail = sum.lo() * Bits.powerOfTwo(-Math.min(split.exponent(), 100));
    return Rounding.orSelfIfTiny(x, orSpecial(sum.hi(), split.log(tail).rounded()));
  }

  static double pow(double x, double y) {
    Pair log = Split.of(x, SQRT_HALF).preciseLog().times(y);
    Exponential.Power power = Exponential.Power.of(log.hi(), log.lo());
    double mantissa = power.mantissa();
    return Bits.isPositiveNormal(x) && (Math.abs(log.hi()) < Exponential.normalLimit())
        ? Bits.scaleNormal(mantissa, power.exponent())
        : unusualPower(x, y, log.hi(), mantissa, power.exponent());
  }

  private static double unusualPower(
      double x, double y, double log, double mantissa, int exponent) {
    Hardware.outOfLine();
    if (Bits.isOrdinary(x)) {
      return withSignOfPower(x, y, Exponential.extremeExp(log, mantissa, exponent));
    }
    boolean vanishes = (Bits.magnitude(x) == 0) != Bits.isNegative(y);
    double size = vanishes ? 0 : Double.POSITIVE_INFINITY;
    double result =
        Double.isNaN(x) || Double.isNaN(y) ? Double.NaN : isOdd(y) ? Bits.flipSign(size, x) : size;
    return Bits.magnitude(y) == 0 ? 1 : result;
  }

  /** x^y from |x|^y, for an ordinary x. */
  static double withSignOfPower(double x, double y, double size) {
    double ofNegative = !isInteger(y) ? Double.NaN : isOdd(y) ? Bits.flipSign(size, x) : size;
    return Bits.isNegative(x) ? ofNegative : size;
  }

  private static boolean isInteger(double y) {
    return bits(Rounding.floor(y)) == bits(y);
  }

  private static boolean isOdd(double y) {
    return isInteger(y) && (Hardware.floor(0.5 * y) != 0.5 * y);
  }

  /** Minimax for (2 atanh(u / 2) - u) / u^3 in s = u^2, on |u| <= 0.3432. */
  private static double series(double s) {
    if (isFloat()) {
      double p = mulAdd(0x1.31e132p-9f, s, 0x1.995ed2p-7f);
      return mulAdd(p, s, 0x1.55557ap-4f);
    }
    double p = mulAdd(0x1.2f05aabb11a03p-18, s, 0x1.39a1bc086a08fp-16);
    p = mulAdd(p, s, 0x1.74663e76f26c7p-14);
    p = mulAdd(p, s, 0x1.c71c520df1b2fp-12);
    p = mulAdd(p, s, 0x1.24924941e7794p-9);
    p = mulAdd(p, s, 0x1.999999997fed4p-7);
    return mulAdd(p, s, 0x1.5555555555592p-4);
  }

  /** As {@link #series}, but longer, and with the leading terms in pairs. */
  private static Pair seriesOfFloats(Pair square) {
    double s = square.hi();
    double p = mulAdd(0x1.e2eeaep-12f, s, 0x1.243908p-9f);
    p = mulAdd(p, s, 0x1.999a7ap-7f);
    return Pair.orderedSum(0x1.555554p-4f, mulAdd(s, p, 0x1.fb022cp-29f));
  }

  private static Pair seriesOfDoubles(Pair square) {
    double s = square.hi();
    double p = mulAdd(0x1.0f64f13f7e9c2p-20, s, 0x1.0f5c948f3ba0dp-18);
    p = mulAdd(p, s, 0x1.3b20addfc7078p-16);
    p = mulAdd(p, s, 0x1.745cde282d1ap-14);
    p = mulAdd(p, s, 0x1.c71c725928389p-12);
    p = mulAdd(p, s, 0x1.249249242b1dcp-9);
    return Pair.orderedSum(0x1.9999999999e01p-7, mulAdd(s, p, -0x1.6f8699588808ep-61))
        .times(square)
        .addedTo(0x1.5555555555555p-4, -0x1.70ec4b1c253e3p-59);
  }
}
