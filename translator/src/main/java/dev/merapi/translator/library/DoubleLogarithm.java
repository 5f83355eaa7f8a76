package dev.merapi.translator.library;

import static dev.merapi.translator.library.DoubleBits.bits;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Logarithms and powers of a double, in double arithmetic. */
final class DoubleLogarithm {
  private static final double SQRT_HALF = 0x1.6a09e667f3bcdp-1;

  private DoubleLogarithm() {}

  /** A positive number as 2^exponent * mantissa. */
  private record Split(int exponent, double mantissa) {
    /** Splits a positive normal x so that the mantissa is in [least, 2 * least). */
    static Split ofNormal(double x, double least) {
      int exponent = (int) ((bits(x) - bits(least)) >> DoubleBits.FRACTION_BITS);
      return new Split(exponent, DoubleBits.scaleNormal(x, -exponent));
    }

    /** Splits the magnitude of any ordinary x. */
    static Split of(double x, double least) {
      Split split = ofNormal(DoubleBits.mantissa(x), least);
      return new Split(split.exponent + DoubleBits.exponent(x), split.mantissa);
    }

    /** u = 2 (m - 1) / (m + 1) for m = mantissa + tail, so that ln m = 2 atanh(u / 2). */
    DoublePair ratio(double tail) {
      DoublePair less = DoublePair.orderedSum(mantissa - 1, tail);
      return less.dividedBy(less.scaled(0.5).addedTo(1)).normalised();
    }

    DoublePair plusExponent(DoublePair logOfMantissa) {
      double k = (double) exponent;
      return logOfMantissa.addedTo(k * DoubleExponential.LN2_HI, k * DoubleExponential.LN2_LO);
    }

    /** The logarithm, with a tail added to the mantissa, to about four bits beyond a double's. */
    DoublePair log(double tail) {
      DoublePair u = ratio(tail);
      double s = u.hi() * u.hi();
      // Minimax for (2 atanh(u / 2) - u) / u^3 in s = u^2, on |u| <= 0.3432.
      double p = mulAdd(0x1.2f05aabb11a03p-18, s, 0x1.39a1bc086a08fp-16);
      p = mulAdd(p, s, 0x1.74663e76f26c7p-14);
      p = mulAdd(p, s, 0x1.c71c520df1b2fp-12);
      p = mulAdd(p, s, 0x1.24924941e7794p-9);
      p = mulAdd(p, s, 0x1.999999997fed4p-7);
      p = mulAdd(p, s, 0x1.5555555555592p-4);
      return plusExponent(new DoublePair(u.hi(), mulAdd(s * u.hi(), p, u.lo())));
    }

    /** The logarithm, good enough to be multiplied by any exponent that keeps a power in range. */
    DoublePair preciseLog() {
      DoublePair u = ratio(0);
      DoublePair square = u.times(u);
      double s = square.hi();
      // As in log, but longer, and with the leading terms in pairs.
      double p = mulAdd(0x1.0f64f13f7e9c2p-20, s, 0x1.0f5c948f3ba0dp-18);
      p = mulAdd(p, s, 0x1.3b20addfc7078p-16);
      p = mulAdd(p, s, 0x1.745cde282d1ap-14);
      p = mulAdd(p, s, 0x1.c71c725928389p-12);
      p = mulAdd(p, s, 0x1.249249242b1dcp-9);
      DoublePair series =
          DoublePair.orderedSum(0x1.9999999999e01p-7, mulAdd(s, p, -0x1.6f8699588808ep-61))
              .times(square)
              .addedTo(0x1.5555555555555p-4, -0x1.70ec4b1c253e3p-59);
      return plusExponent(series.times(square).times(u).addedTo(u.hi(), u.lo())).normalised();
    }
  }

  static double log(double x) {
    double result = logOf(Split.ofNormal(x, SQRT_HALF));
    return DoubleBits.isPositiveNormal(x) ? result : unusualLog(x);
  }

  private static double logOf(Split split) {
    return split.log(0).rounded();
  }

  private static double unusualLog(double x) {
    Hardware.outOfLine();
    return orSpecial(x, logOf(Split.of(x, SQRT_HALF)));
  }

  /** The logarithm's value where x is not a positive finite number, else the given one. */
  private static double orSpecial(double x, double log) {
    double ofPositive = DoubleBits.isOrdinary(x) ? log : x;
    return DoubleBits.magnitude(x) == 0
        ? Double.NEGATIVE_INFINITY
        : DoubleBits.isNegative(x) ? Double.NaN : ofPositive;
  }

  static double log10(double x) {
    DoublePair log10OfE = new DoublePair(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
    return orSpecial(x, Split.of(x, SQRT_HALF).log(0).normalised().times(log10OfE).rounded());
  }

  static double log1p(double x) {
    DoublePair sum = DoublePair.sum(1, x);
    Split split = Split.ofNormal(sum.hi(), SQRT_HALF);
    // Long before the exponent leaves the range of powerOfTwo, the tail has stopped mattering.
    double tail = sum.lo() * DoubleBits.powerOfTwo(-Math.min(split.exponent(), 100));
    return DoubleRounding.orSelfIfTiny(x, orSpecial(sum.hi(), split.log(tail).rounded()));
  }

  static double pow(double x, double y) {
    DoublePair log = Split.of(x, SQRT_HALF).preciseLog().times(y);
    DoubleExponential.Power power = DoubleExponential.Power.of(log.hi(), log.lo());
    double mantissa = power.mantissa();
    return DoubleBits.isPositiveNormal(x) && (Math.abs(log.hi()) < DoubleExponential.NORMAL_LIMIT)
        ? DoubleBits.scaleNormal(mantissa, power.exponent())
        : unusualPower(x, y, log.hi(), mantissa, power.exponent());
  }

  private static double unusualPower(
      double x, double y, double log, double mantissa, int exponent) {
    Hardware.outOfLine();
    if (DoubleBits.isOrdinary(x)) {
      return withSignOfPower(x, y, DoubleExponential.extremeExp(log, mantissa, exponent));
    }
    boolean vanishes = (DoubleBits.magnitude(x) == 0) != DoubleBits.isNegative(y);
    double size = vanishes ? 0 : Double.POSITIVE_INFINITY;
    double result =
        Double.isNaN(x) || Double.isNaN(y)
            ? Double.NaN
            : isOdd(y) ? DoubleBits.flipSign(size, x) : size;
    return DoubleBits.magnitude(y) == 0 ? 1 : result;
  }

  /** x^y from |x|^y, for an ordinary x. */
  private static double withSignOfPower(double x, double y, double size) {
    double ofNegative = !isInteger(y) ? Double.NaN : isOdd(y) ? DoubleBits.flipSign(size, x) : size;
    return DoubleBits.isNegative(x) ? ofNegative : size;
  }

  private static boolean isInteger(double y) {
    return bits(DoubleRounding.floor(y)) == bits(y);
  }

  private static boolean isOdd(double y) {
    return isInteger(y) && (Hardware.floor(0.5 * y) != 0.5 * y);
  }
}
