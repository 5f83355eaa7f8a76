package dev.merapi.translator.library;

import static dev.merapi.translator.library.Hardware.has;
import static dev.merapi.translator.library.Hardware.mulAdd;

import dev.merapi.translator.ir.Quirk;

/**
 * The unevaluated sum of two doubles, which carries about twice the precision of one. Nothing here
 * guards against overflow or underflow.
 */
record DoublePair(double hi, double lo) {
  static DoublePair of(double x) {
    return new DoublePair(x, 0);
  }

  /** The exact sum. */
  static DoublePair sum(double a, double b) {
    double sum = a + b;
    double fromB = sum - a;
    return new DoublePair(sum, (a - (sum - fromB)) + (b - fromB));
  }

  /** The exact sum, where a is a multiple of b's ulp, as it is if |a| >= |b|. */
  static DoublePair orderedSum(double a, double b) {
    double sum = a + b;
    return new DoublePair(sum, b - (sum - a));
  }

  /** The exact product. */
  static DoublePair product(double a, double b) {
    double product = a * b;
    boolean fuses = has(Quirk.FUSED_DOUBLE_FMA);
    return new DoublePair(product, fuses ? mulAdd(a, b, -product) : errorByHalves(a, b, product));
  }

  private static double errorByHalves(double a, double b, double product) {
    double aHigh = highHalf(a);
    double bHigh = highHalf(b);
    double aLow = a - aHigh;
    double bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  private static double highHalf(double x) {
    return DoubleBits.fromBits(DoubleBits.bits(x) & -(1L << 27));
  }

  /**
   * a * b + c without the product's rounding error. Where the driver does not fuse, this is far
   * cheaper than {@code Math.fma}, and differs from it only in near ties.
   */
  static double fused(double a, double b, double c) {
    return has(Quirk.FUSED_DOUBLE_FMA) ? mulAdd(a, b, c) : product(a, b).plus(c).rounded();
  }

  double rounded() {
    return hi + lo;
  }

  DoublePair normalised() {
    return orderedSum(hi, lo);
  }

  /** The product with a power of two, or with its negative. */
  DoublePair scaled(double factor) {
    return new DoublePair(hi * factor, lo * factor);
  }

  DoublePair plus(double addend) {
    DoublePair sum = sum(hi, addend);
    return new DoublePair(sum.hi, sum.lo + lo);
  }

  /** The sum with a number that is zero or has no smaller an exponent. */
  DoublePair addedTo(double larger) {
    DoublePair sum = orderedSum(larger, hi);
    return new DoublePair(sum.hi, sum.lo + lo);
  }

  DoublePair addedTo(double largerHi, double largerLo) {
    DoublePair sum = addedTo(largerHi);
    return new DoublePair(sum.hi, sum.lo + largerLo);
  }

  DoublePair times(double factor) {
    DoublePair product = product(hi, factor);
    return new DoublePair(product.hi, mulAdd(lo, factor, product.lo));
  }

  DoublePair times(DoublePair factor) {
    DoublePair product = times(factor.hi);
    return new DoublePair(product.hi, mulAdd(hi, factor.lo, product.lo));
  }

  /** The quotient by a normalised pair. Its high part may be a few ulps off. */
  DoublePair dividedBy(DoublePair divisor) {
    double reciprocal = DoubleArithmetic.estimateReciprocal(divisor.hi);
    double quotient = hi * reciprocal;
    double remainder = mulAdd(-quotient, divisor.lo, fused(-quotient, divisor.hi, hi) + lo);
    return new DoublePair(quotient, remainder * reciprocal);
  }

  /** The square root of a positive pair. Its high part may be a few ulps off. */
  DoublePair sqrt() {
    double inverse = DoubleArithmetic.estimateInverseSqrt(hi);
    double root = hi * inverse;
    return new DoublePair(root, (fused(-root, root, hi) + lo) * (0.5 * inverse));
  }
}
