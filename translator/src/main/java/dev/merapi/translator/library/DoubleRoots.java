package dev.merapi.translator.library;

import static dev.merapi.translator.library.DoubleBits.bits;
import static dev.merapi.translator.library.DoubleBits.fromBits;
import static dev.merapi.translator.library.DoublePair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** The cube root and the hypotenuse of doubles, in double arithmetic. */
final class DoubleRoots {
  private DoubleRoots() {}

  static double cbrt(double x) {
    int exponent = DoubleBits.exponent(x);
    int third = (exponent + 1200) / 3 - 400;
    double cube = DoubleBits.scaleNormal(DoubleBits.mantissa(x), exponent - 3 * third);
    double root = Hardware.exp2(Hardware.log2((float) cube) * (1f / 3));
    root = refineCubeRoot(cube, root);
    root = DoubleBits.scaleNormal(refineCubeRoot(cube, root), third);
    return DoubleBits.isOrdinary(x) ? DoubleBits.flipSign(root, x) : x;
  }

  private static double refineCubeRoot(double cube, double root) {
    DoublePair square = DoublePair.product(root, root);
    double excess = mulAdd(square.lo(), root, fused(square.hi(), root, -cube));
    return root - excess * DoubleArithmetic.estimateReciprocal(3 * square.hi());
  }

  static double hypot(double x, double y) {
    double a = Math.abs(x);
    double b = Math.abs(y);
    double larger = a < b ? b : a;
    return DoubleBits.isModerate(larger)
        ? moderateHypot(larger, a < b ? a : b)
        : extremeHypot(x, y);
  }

  private static double moderateHypot(double larger, double smaller) {
    DoublePair square = DoublePair.product(larger, larger);
    return DoublePair.product(smaller, smaller).addedTo(square.hi(), square.lo()).sqrt().rounded();
  }

  private static double extremeHypot(double x, double y) {
    Hardware.outOfLine();
    if (!Double.isFinite(x) || !Double.isFinite(y)) {
      return Double.isInfinite(x) || Double.isInfinite(y) ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    double larger = fromBits(Math.max(DoubleBits.magnitude(x), DoubleBits.magnitude(y)));
    double smaller = fromBits(Math.min(DoubleBits.magnitude(x), DoubleBits.magnitude(y)));
    if (bits(smaller) == 0) {
      return larger;
    }
    int exponent = DoubleBits.exponent(larger);
    int gap = Math.max(DoubleBits.exponent(smaller) - exponent, -40);
    double scaled = DoubleBits.scaleNormal(DoubleBits.mantissa(smaller), gap);
    return DoubleBits.scale(moderateHypot(DoubleBits.mantissa(larger), scaled), exponent);
  }
}
