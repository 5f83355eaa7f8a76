package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Pair.fused;
import static dev.merapi.translator.numerics.library.Precision.isFloat;
import static dev.merapi.translator.numerics.library.Precision.pick;

/** Exponential and hyperbolic functions. */
final class Exponential {
  private Exponential() {}

  private static double log2E() {
    return pick(0x1.715476p0f, 0x1.71547652b82fep0);
  }

  /** The high part of ln 2, short enough that its product with any exponent is exact. */
  static double ln2Hi() {
    return pick(0x1.62e4p-1f, 0x1.62e42fefa4p-1);
  }

  static double ln2Lo() {
    return pick(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43);
  }

  /** Below this magnitude, the exponential is a normal number. */
  static double normalLimit() {
    return pick(87, 708);
  }

  /** Above this magnitude, the exponential rounds to zero or to infinity. */
  private static double rangeLimit() {
    return pick(110, 760);
  }

  /** Above this, e^-x is lost in the rounding of 1. */
  private static double saturated() {
    return pick(18, 38);
  }

  static double exp(double x) {
    return scaledExp(x, 0);
  }

  /** e^x * 2^shift, for a shift of 0, or of -1 and a positive x. */
  private static double scaledExp(double x, int shift) {
    Rounding.Nearest k = Rounding.nearest(x, log2E());
    double mantissa = mantissa(x, k);
    double result = Bits.scaleNormal(mantissa, k.integer() + shift);
    return Math.abs(x) < normalLimit() ? result : extremeExp(x, mantissa, k.integer() + shift);
  }

  /** e^x / 2^k, for the k that is nearest to x / ln 2. */
  private static double mantissa(double x, Rounding.Nearest k) {
    double r = mulAdd(k.value(), -ln2Lo(), mulAdd(k.value(), -ln2Hi(), x));
    double p = series(r);
    return fused(fused(p, r, 1), r, 1);
  }

  /** Finishes e^x = mantissa * 2^exponent where it may be subnormal, out of range or NaN. */
  static double extremeExp(double x, double mantissa, int exponent) {
    Hardware.outOfLine();
    double saturated = x < 0 ? 0 : x + Double.POSITIVE_INFINITY;
    return Math.abs(x) < rangeLimit() ? Bits.scale(mantissa, exponent) : saturated;
  }

  /** A number in the form 2^exponent * (1 + fraction), good to a tenth of the fraction's ulp. */
  record Power(int exponent, Pair fraction) {
    /** e^(x + tail). */
    static Power of(double x, double tail) {
      Rounding.Nearest k = Rounding.nearest(x, log2E());
      Pair reduced = Pair.sum(mulAdd(k.value(), -ln2Hi(), x), mulAdd(k.value(), -ln2Lo(), tail));
      double r = reduced.hi();
      double p = longerSeries(r);
      Pair head = Pair.product(r, 0.5 * r).addedTo(r);
      double rest = mulAdd(r * r * r, p, mulAdd(reduced.lo(), head.hi(), reduced.lo()) + head.lo());
      return new Power(k.integer(), new Pair(head.hi(), rest));
    }

    double mantissa() {
      return fraction.addedTo(1).rounded();
    }

    /** The number less one, normalised, where 2^exponent and its inverse are normal. */
    Pair minusOne() {
      Pair whole = Pair.sum(1, -Bits.powerOfTwo(-exponent));
      return fraction
          .addedTo(whole.hi(), whole.lo())
          .normalised()
          .scaled(Bits.powerOfTwo(exponent));
    }
  }

  static double expm1(double x) {
    double result = Power.of(x < -saturated() ? -saturated() : x, 0).minusOne().hi();
    return x < 2 * saturated() ? Rounding.orSelfIfTiny(x, result) : largeExp(x, 0);
  }

  private static double largeExp(double x, int shift) {
    Hardware.outOfLine();
    return scaledExp(x, shift);
  }

  static double sinh(double x) {
    double magnitude = Math.abs(x);
    Pair grown = Power.of(magnitude, 0).minusOne();
    double shrunk = grown.dividedBy(grown.plus(1)).rounded();
    double result = magnitude < saturated() ? 0.5 * (grown.hi() + shrunk) : largeExp(magnitude, -1);
    return Rounding.orSelfIfTiny(x, Bits.flipSign(result, x));
  }

  static double cosh(double x) {
    double half = scaledExp(Math.abs(x), -1);
    return Math.abs(x) < saturated() ? half + 0.25 / half : half;
  }

  static double tanh(double x) {
    if (isFloat()) {
      return tanhOfFloat(x);
    }
    double twice = 2 * Math.abs(x);
    Pair grown = Power.of(twice > 2 * saturated() ? 2 * saturated() : twice, 0).minusOne();
    double result = grown.dividedBy(grown.plus(2)).rounded();
    return Rounding.orSelfIfTiny(x, Bits.flipSign(result, x));
  }

  private static double tanhOfFloat(double x) {
    double s = x * x;
    // Minimax for (tanh x - x) / x^3 in s = x^2, on |x| <= 5 / 8.
    double p = mulAdd(-0x1.75e1c4p-8f, s, 0x1.52269ap-6f);
    p = mulAdd(p, s, -0x1.b83c5ap-5f);
    p = mulAdd(p, s, 0x1.110726p-3f);
    p = mulAdd(p, s, -0x1.555532p-2f);
    double near = Rounding.orSelfIfTiny(x, mulAdd(x * s, p, x));
    return Math.abs(x) < 0.625f ? near : Bits.flipSign(tanhOfLarge(Math.abs(x)), x);
  }

  /** 1 - 2 / (e^2x + 1). The reciprocal comes from a root, since a division would branch. */
  private static double tanhOfLarge(double x) {
    double twice = x > saturated() ? 2 * saturated() : 2 * x;
    Rounding.Nearest k = Rounding.nearest(twice, log2E());
    double divisor = mulAdd(mantissa(twice, k), Bits.powerOfTwo(k.integer()), 1);
    double root = Hardware.inverseSqrt(divisor);
    double estimate = root * root;
    return mulAdd(-2, mulAdd(mulAdd(-divisor, estimate, 1), estimate, estimate), 1);
  }

  /** Minimax for (e^r - 1 - r) / r^2 on |r| <= ln(2) / 2. */
  private static double series(double r) {
    if (isFloat()) {
      double p = mulAdd(0x1.6a4fep-10f, r, 0x1.12398cp-7f);
      p = mulAdd(p, r, 0x1.5558aep-5f);
      p = mulAdd(p, r, 0x1.555492p-3f);
      return mulAdd(p, r, 0x1.fffffcp-2f);
    }
    double p = mulAdd(0x1.ad9caf44e2ebep-26, r, 0x1.28ad77dac99d4p-22);
    p = mulAdd(p, r, 0x1.71df0ee6884b9p-19);
    p = mulAdd(p, r, 0x1.a01999f61c78bp-16);
    p = mulAdd(p, r, 0x1.a01a0136f3a0bp-13);
    p = mulAdd(p, r, 0x1.6c16c1843f88cp-10);
    p = mulAdd(p, r, 0x1.1111111124adep-7);
    p = mulAdd(p, r, 0x1.555555555078dp-5);
    p = mulAdd(p, r, 0x1.555555555550bp-3);
    return mulAdd(p, r, 0x1.000000000000ap-1);
  }

  /** Minimax for (e^r - 1 - r - r^2 / 2) / r^3 on |r| <= ln(2) / 2. */
  private static double longerSeries(double r) {
    if (isFloat()) {
      double p = mulAdd(0x1.9e6f2p-13f, r, 0x1.6d3a3ep-10f);
      p = mulAdd(p, r, 0x1.1112dap-7f);
      p = mulAdd(p, r, 0x1.5554f8p-5f);
      return mulAdd(p, r, 0x1.555554p-3f);
    }
    double p = mulAdd(0x1.1f332d2fead91p-29, r, 0x1.af5d37c116aaep-26);
    p = mulAdd(p, r, 0x1.27e4fcd272e74p-22);
    p = mulAdd(p, r, 0x1.71ddf9207bf24p-19);
    p = mulAdd(p, r, 0x1.a01a019c3a6fep-16);
    p = mulAdd(p, r, 0x1.a01a01afa3d0ap-13);
    p = mulAdd(p, r, 0x1.6c16c16c16f2ep-10);
    p = mulAdd(p, r, 0x1.111111110f6ffp-7);
    p = mulAdd(p, r, 0x1.5555555555558p-5);
    return mulAdd(p, r, 0x1.5555555555559p-3);
  }
}
