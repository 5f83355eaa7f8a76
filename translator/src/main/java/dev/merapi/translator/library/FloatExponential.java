package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatPair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** Exponential and hyperbolic functions of a float, in float arithmetic. */
final class FloatExponential {
  private static final float LOG2_E = 0x1.715476p0f;

  /** The high part of ln 2, short enough that its product with any exponent is exact. */
  static final float LN2_HI = 0x1.62e4p-1f;

  static final float LN2_LO = 0x1.7f7d1cp-20f;

  /** Below this magnitude, the exponential is a normal number. */
  static final float NORMAL_LIMIT = 87;

  /** Above this magnitude, the exponential rounds to zero or to infinity. */
  private static final float RANGE_LIMIT = 110;

  /** Above this, e^-x is lost in the rounding of 1. */
  private static final float SATURATED = 18;

  private FloatExponential() {}

  static float exp(float x) {
    return scaledExp(x, 0);
  }

  /** e^x * 2^shift, for a shift of 0, or of -1 and a positive x. */
  private static float scaledExp(float x, int shift) {
    FloatRounding.Nearest k = FloatRounding.nearest(x, LOG2_E);
    float mantissa = mantissa(x, k);
    float result = FloatBits.scaleNormal(mantissa, k.integer() + shift);
    return Math.abs(x) < NORMAL_LIMIT ? result : extremeExp(x, mantissa, k.integer() + shift);
  }

  /** e^x / 2^k, for the k that is nearest to x / ln 2. */
  private static float mantissa(float x, FloatRounding.Nearest k) {
    float r = mulAdd(k.value(), -LN2_LO, mulAdd(k.value(), -LN2_HI, x));
    // Minimax for (e^r - 1 - r) / r^2 on |r| <= ln(2) / 2.
    float p = mulAdd(0x1.6a4fep-10f, r, 0x1.12398cp-7f);
    p = mulAdd(p, r, 0x1.5558aep-5f);
    p = mulAdd(p, r, 0x1.555492p-3f);
    p = mulAdd(p, r, 0x1.fffffcp-2f);
    return fused(fused(p, r, 1), r, 1);
  }

  /** Finishes e^x = mantissa * 2^exponent where it may be subnormal, out of range or NaN. */
  static float extremeExp(float x, float mantissa, int exponent) {
    Hardware.outOfLine();
    float saturated = x < 0 ? 0 : x + Float.POSITIVE_INFINITY;
    return Math.abs(x) < RANGE_LIMIT ? FloatBits.scale(mantissa, exponent) : saturated;
  }

  /** A number in the form 2^exponent * (1 + fraction), good to a tenth of the fraction's ulp. */
  record Power(int exponent, FloatPair fraction) {
    /** e^(x + tail). */
    static Power of(float x, float tail) {
      FloatRounding.Nearest k = FloatRounding.nearest(x, LOG2_E);
      FloatPair reduced =
          FloatPair.sum(mulAdd(k.value(), -LN2_HI, x), mulAdd(k.value(), -LN2_LO, tail));
      float r = reduced.hi();
      // Minimax for (e^r - 1 - r - r^2 / 2) / r^3 on |r| <= ln(2) / 2.
      float p = mulAdd(0x1.9e6f2p-13f, r, 0x1.6d3a3ep-10f);
      p = mulAdd(p, r, 0x1.1112dap-7f);
      p = mulAdd(p, r, 0x1.5554f8p-5f);
      p = mulAdd(p, r, 0x1.555554p-3f);
      FloatPair head = FloatPair.product(r, 0.5f * r).addedTo(r);
      float rest = mulAdd(r * r * r, p, mulAdd(reduced.lo(), head.hi(), reduced.lo()) + head.lo());
      return new Power(k.integer(), new FloatPair(head.hi(), rest));
    }

    float mantissa() {
      return fraction.addedTo(1).rounded();
    }

    /** The number less one, normalised, where 2^exponent and its inverse are normal. */
    FloatPair minusOne() {
      FloatPair whole = FloatPair.sum(1, -FloatBits.powerOfTwo(-exponent));
      return fraction
          .addedTo(whole.hi(), whole.lo())
          .normalised()
          .scaled(FloatBits.powerOfTwo(exponent));
    }
  }

  static float expm1(float x) {
    float result = Power.of(x < -SATURATED ? -SATURATED : x, 0).minusOne().hi();
    return x < 2 * SATURATED ? FloatRounding.orSelfIfTiny(x, result) : largeExp(x, 0);
  }

  private static float largeExp(float x, int shift) {
    Hardware.outOfLine();
    return scaledExp(x, shift);
  }

  static float sinh(float x) {
    float magnitude = Math.abs(x);
    FloatPair grown = Power.of(magnitude, 0).minusOne();
    float shrunk = grown.dividedBy(grown.plus(1)).rounded();
    float result = magnitude < SATURATED ? 0.5f * (grown.hi() + shrunk) : largeExp(magnitude, -1);
    return FloatRounding.orSelfIfTiny(x, FloatBits.flipSign(result, x));
  }

  static float cosh(float x) {
    float half = scaledExp(Math.abs(x), -1);
    return Math.abs(x) < SATURATED ? half + 0.25f / half : half;
  }

  static float tanh(float x) {
    float s = x * x;
    // Minimax for (tanh x - x) / x^3 in s = x^2, on |x| <= 5 / 8.
    float p = mulAdd(-0x1.75e1c4p-8f, s, 0x1.52269ap-6f);
    p = mulAdd(p, s, -0x1.b83c5ap-5f);
    p = mulAdd(p, s, 0x1.110726p-3f);
    p = mulAdd(p, s, -0x1.555532p-2f);
    float near = FloatRounding.orSelfIfTiny(x, mulAdd(x * s, p, x));
    return Math.abs(x) < 0.625f ? near : FloatBits.flipSign(tanhOfLarge(Math.abs(x)), x);
  }

  /** 1 - 2 / (e^2x + 1). The reciprocal comes from a root, since a division would branch. */
  private static float tanhOfLarge(float x) {
    float twice = x > SATURATED ? 2 * SATURATED : 2 * x;
    FloatRounding.Nearest k = FloatRounding.nearest(twice, LOG2_E);
    float divisor = mulAdd(mantissa(twice, k), FloatBits.powerOfTwo(k.integer()), 1);
    float root = Hardware.inverseSqrt(divisor);
    float estimate = root * root;
    return mulAdd(-2, mulAdd(mulAdd(-divisor, estimate, 1), estimate, estimate), 1);
  }
}
