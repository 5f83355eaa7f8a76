package dev.merapi.translator.library;

import static dev.merapi.translator.library.Hardware.has;
import static dev.merapi.translator.library.Hardware.mulAdd;

import dev.merapi.translator.ir.Quirk;

/**
 * The unevaluated sum of two floats, which carries about twice the precision of one. Nothing here
 * guards against overflow or underflow.
 */
record FloatPair(float hi, float lo) {
  static FloatPair of(float x) {
    return new FloatPair(x, 0);
  }

  /** The exact sum. */
  static FloatPair sum(float a, float b) {
    float sum = a + b;
    float fromB = sum - a;
    return new FloatPair(sum, (a - (sum - fromB)) + (b - fromB));
  }

  /** The exact sum, where a is a multiple of b's ulp, as it is if |a| >= |b|. */
  static FloatPair orderedSum(float a, float b) {
    float sum = a + b;
    return new FloatPair(sum, b - (sum - a));
  }

  /** The exact product. */
  static FloatPair product(float a, float b) {
    float product = a * b;
    boolean fuses = has(Quirk.FUSED_FLOAT_FMA);
    return new FloatPair(product, fuses ? mulAdd(a, b, -product) : errorByHalves(a, b, product));
  }

  private static float errorByHalves(float a, float b, float product) {
    float aHigh = highHalf(a);
    float bHigh = highHalf(b);
    float aLow = a - aHigh;
    float bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  private static float highHalf(float x) {
    return FloatBits.fromBits(FloatBits.bits(x) & -(1 << 12));
  }

  /**
   * a * b + c without the product's rounding error. Where the driver does not fuse, this is far
   * cheaper than {@code Math.fma}, and differs from it only in near ties.
   */
  static float fused(float a, float b, float c) {
    return has(Quirk.FUSED_FLOAT_FMA) ? mulAdd(a, b, c) : product(a, b).plus(c).rounded();
  }

  float rounded() {
    return hi + lo;
  }

  FloatPair normalised() {
    return orderedSum(hi, lo);
  }

  /** The product with a power of two, or with its negative. */
  FloatPair scaled(float factor) {
    return new FloatPair(hi * factor, lo * factor);
  }

  FloatPair plus(float addend) {
    FloatPair sum = sum(hi, addend);
    return new FloatPair(sum.hi, sum.lo + lo);
  }

  /** The sum with a number that is zero or has no smaller an exponent. */
  FloatPair addedTo(float larger) {
    FloatPair sum = orderedSum(larger, hi);
    return new FloatPair(sum.hi, sum.lo + lo);
  }

  FloatPair addedTo(float largerHi, float largerLo) {
    FloatPair sum = addedTo(largerHi);
    return new FloatPair(sum.hi, sum.lo + largerLo);
  }

  FloatPair times(float factor) {
    FloatPair product = product(hi, factor);
    return new FloatPair(product.hi, mulAdd(lo, factor, product.lo));
  }

  FloatPair times(FloatPair factor) {
    FloatPair product = times(factor.hi);
    return new FloatPair(product.hi, mulAdd(hi, factor.lo, product.lo));
  }

  /** The quotient by a normalised pair. Its high part may be a few ulps off. */
  FloatPair dividedBy(FloatPair divisor) {
    float reciprocal = FloatArithmetic.estimateReciprocal(divisor.hi);
    float quotient = hi * reciprocal;
    float remainder = mulAdd(-quotient, divisor.lo, fused(-quotient, divisor.hi, hi) + lo);
    return new FloatPair(quotient, remainder * reciprocal);
  }

  /** The square root of a positive pair. Its high part may be a few ulps off. */
  FloatPair sqrt() {
    float inverse = FloatArithmetic.estimateInverseSqrt(hi);
    float root = hi * inverse;
    return new FloatPair(root, (fused(-root, root, hi) + lo) * (0.5f * inverse));
  }
}
