package dev.merapi.translator.library;

import static dev.merapi.translator.library.DoublePair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Exponential and hyperbolic functions of a double, in double arithmetic. */
final class DoubleExponential {
  private static final double LOG2_E = 0x1.71547652b82fep0;

  /** The high part of ln 2, short enough that its product with any exponent is exact. */
  static final double LN2_HI = 0x1.62e42fefa4p-1;

  static final double LN2_LO = -0x1.8432a1b0e2634p-43;

  /** Below this magnitude, the exponential is a normal number. */
  static final double NORMAL_LIMIT = 708;

  /** Above this magnitude, the exponential rounds to zero or to infinity. */
  private static final double RANGE_LIMIT = 760;

  /** Above this, e^-x is lost in the rounding of 1. */
  private static final double SATURATED = 38;

  private DoubleExponential() {}

  static double exp(double x) {
    return scaledExp(x, 0);
  }

  /** e^x * 2^shift, for a shift of 0, or of -1 and a positive x. */
  private static double scaledExp(double x, int shift) {
    DoubleRounding.Nearest k = DoubleRounding.nearest(x, LOG2_E);
    double r = mulAdd(k.value(), -LN2_LO, mulAdd(k.value(), -LN2_HI, x));
    // Minimax for (e^r - 1 - r) / r^2 on |r| <= ln(2) / 2.
    double p = mulAdd(0x1.ad9caf44e2ebep-26, r, 0x1.28ad77dac99d4p-22);
    p = mulAdd(p, r, 0x1.71df0ee6884b9p-19);
    p = mulAdd(p, r, 0x1.a01999f61c78bp-16);
    p = mulAdd(p, r, 0x1.a01a0136f3a0bp-13);
    p = mulAdd(p, r, 0x1.6c16c1843f88cp-10);
    p = mulAdd(p, r, 0x1.1111111124adep-7);
    p = mulAdd(p, r, 0x1.555555555078dp-5);
    p = mulAdd(p, r, 0x1.555555555550bp-3);
    p = mulAdd(p, r, 0x1.000000000000ap-1);
    double mantissa = fused(fused(p, r, 1), r, 1);
    double result = DoubleBits.scaleNormal(mantissa, k.integer() + shift);
    return Math.abs(x) < NORMAL_LIMIT ? result : extremeExp(x, mantissa, k.integer() + shift);
  }

  /** Finishes e^x = mantissa * 2^exponent where it may be subnormal, out of range or NaN. */
  static double extremeExp(double x, double mantissa, int exponent) {
    Hardware.outOfLine();
    double saturated = x < 0 ? 0 : x + Double.POSITIVE_INFINITY;
    return Math.abs(x) < RANGE_LIMIT ? DoubleBits.scale(mantissa, exponent) : saturated;
  }

  /** A number in the form 2^exponent * (1 + fraction), good to a tenth of the fraction's ulp. */
  record Power(int exponent, DoublePair fraction) {
    /** e^(x + tail). */
    static Power of(double x, double tail) {
      DoubleRounding.Nearest k = DoubleRounding.nearest(x, LOG2_E);
      DoublePair reduced =
          DoublePair.sum(mulAdd(k.value(), -LN2_HI, x), mulAdd(k.value(), -LN2_LO, tail));
      double r = reduced.hi();
      // Minimax for (e^r - 1 - r - r^2 / 2) / r^3 on |r| <= ln(2) / 2.
      double p = mulAdd(0x1.1f332d2fead91p-29, r, 0x1.af5d37c116aaep-26);
      p = mulAdd(p, r, 0x1.27e4fcd272e74p-22);
      p = mulAdd(p, r, 0x1.71ddf9207bf24p-19);
      p = mulAdd(p, r, 0x1.a01a019c3a6fep-16);
      p = mulAdd(p, r, 0x1.a01a01afa3d0ap-13);
      p = mulAdd(p, r, 0x1.6c16c16c16f2ep-10);
      p = mulAdd(p, r, 0x1.111111110f6ffp-7);
      p = mulAdd(p, r, 0x1.5555555555558p-5);
      p = mulAdd(p, r, 0x1.5555555555559p-3);
      DoublePair head = DoublePair.product(r, 0.5 * r).addedTo(r);
      double rest = mulAdd(r * r * r, p, mulAdd(reduced.lo(), head.hi(), reduced.lo()) + head.lo());
      return new Power(k.integer(), new DoublePair(head.hi(), rest));
    }

    double mantissa() {
      return fraction.addedTo(1).rounded();
    }

    /** The number less one, normalised, where 2^exponent and its inverse are normal. */
    DoublePair minusOne() {
      DoublePair whole = DoublePair.sum(1, -DoubleBits.powerOfTwo(-exponent));
      return fraction
          .addedTo(whole.hi(), whole.lo())
          .normalised()
          .scaled(DoubleBits.powerOfTwo(exponent));
    }
  }

  static double expm1(double x) {
    double result = Power.of(x < -SATURATED ? -SATURATED : x, 0).minusOne().hi();
    return x < 2 * SATURATED ? DoubleRounding.orSelfIfTiny(x, result) : largeExp(x, 0);
  }

  private static double largeExp(double x, int shift) {
    Hardware.outOfLine();
    return scaledExp(x, shift);
  }

  static double sinh(double x) {
    double magnitude = Math.abs(x);
    DoublePair grown = Power.of(magnitude, 0).minusOne();
    double shrunk = grown.dividedBy(grown.plus(1)).rounded();
    double result = magnitude < SATURATED ? 0.5 * (grown.hi() + shrunk) : largeExp(magnitude, -1);
    return DoubleRounding.orSelfIfTiny(x, DoubleBits.flipSign(result, x));
  }

  static double cosh(double x) {
    double half = scaledExp(Math.abs(x), -1);
    return Math.abs(x) < SATURATED ? half + 0.25 / half : half;
  }

  static double tanh(double x) {
    double twice = 2 * Math.abs(x);
    DoublePair grown = Power.of(twice > 2 * SATURATED ? 2 * SATURATED : twice, 0).minusOne();
    double result = grown.dividedBy(grown.plus(2)).rounded();
    return DoubleRounding.orSelfIfTiny(x, DoubleBits.flipSign(result, x));
  }
}
