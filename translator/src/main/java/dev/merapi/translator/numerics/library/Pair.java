package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Hardware.has;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Precision.pick;

import dev.merapi.translator.ir.attribute.Quirk;

/**
 * The unevaluated sum of two numbers, which carries about twice the precision of one. Nothing here
 * guards against overflow or underflow.
 */
record Pair(double hi, double lo) {
  static Pair of(double x) {
    return new Pair(x, 0);
  }

  /** The exact sum. */
  static Pair sum(double a, double b) {
    double sum = a + b;
    double fromB = sum - a;
    return new Pair(sum, (a - (sum - fromB)) + (b - fromB));
  }

  /** The exact sum, where a is a multiple of b's ulp, as it is if |a| >= |b|. */
  static Pair orderedSum(double a, double b) {
    double sum = a + b;
    return new Pair(sum, b - (sum - a));
  }

  /** Whether the driver's mulAdd rounds once. */
  static boolean fuses() {
    return has(pick(Quirk.FUSED_FLOAT_FMA, Quirk.FUSED_DOUBLE_FMA));
  }

  /** The exact product. */
  static Pair product(double a, double b) {
    double product = a * b;
    return new Pair(product, fuses() ? mulAdd(a, b, -product) : errorByHalves(a, b, product));
  }

  private static double errorByHalves(double a, double b, double product) {
    double aHigh = highHalf(a);
    double bHigh = highHalf(b);
    double aLow = a - aHigh;
    double bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  private static double highHalf(double x) {
    return Bits.fromBits(Bits.bits(x) & -(1L << pick(12, 27)));
  }

  /**
   * a * b + c without the product's rounding error. Where the driver does not fuse, this is far
   * cheaper than {@code Math.fma}, and differs from it only in near ties.
   */
  static double fused(double a, double b, double c) {
    return fuses() ? mulAdd(a, b, c) : product(a, b).plus(c).rounded();
  }

  double rounded() {
    return hi + lo;
  }

  Pair normalised() {
    return orderedSum(hi, lo);
  }

  /** The product with a power of two, or with its negative. */
  Pair scaled(double factor) {
    return new Pair(hi * factor, lo * factor);
  }

  Pair plus(double addend) {
    Pair sum = sum(hi, addend);
    return new Pair(sum.hi, sum.lo + lo);
  }

  /** The sum with a number that is zero or has no smaller an exponent. */
  Pair addedTo(double larger) {
    Pair sum = orderedSum(larger, hi);
    return new Pair(sum.hi, sum.lo + lo);
  }

  Pair addedTo(double largerHi, double largerLo) {
    Pair sum = addedTo(largerHi);
    return new Pair(sum.hi, sum.lo + largerLo);
  }

  Pair times(double factor) {
    Pair product = product(hi, factor);
    return new Pair(product.hi, mulAdd(lo, factor, product.lo));
  }

  Pair times(Pair factor) {
    Pair product = times(factor.hi);
    return new Pair(product.hi, mulAdd(hi, factor.lo, product.lo));
  }

  /** The quotient by a normalised pair. Its high part may be a few ulps off. */
  Pair dividedBy(Pair divisor) {
    double reciprocal = ExactArithmetic.estimateReciprocal(divisor.hi);
    double quotient = hi * reciprocal;
    double remainder = mulAdd(-quotient, divisor.lo, fused(-quotient, divisor.hi, hi) + lo);
    return new Pair(quotient, remainder * reciprocal);
  }

  /** The square root of a positive pair. Its high part may be a few ulps off. */
  Pair sqrt() {
    double inverse = ExactArithmetic.estimateInverseSqrt(hi);
    double root = hi * inverse;
    return new Pair(root, (fused(-root, root, hi) + lo) * (0.5 * inverse));
  }
}
