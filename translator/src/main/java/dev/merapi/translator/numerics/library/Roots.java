package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Pair.fused;
import static dev.merapi.translator.numerics.library.Precision.isFloat;

/** The cube root and the hypotenuse of floats and doubles. */
final class Roots {
  private Roots() {}

  static double cbrt(double x) {
    int exponent = Bits.exponent(x);
    int third = (exponent + 1200) / 3 - 400;
    double cube = Bits.scaleNormal(Bits.mantissa(x), exponent - 3 * third);
    double root = Hardware.exp2(Hardware.log2((float) cube) * (1f / 3));
    root = isFloat() ? root : refineCubeRoot(cube, root);
    root = Bits.scaleNormal(refineCubeRoot(cube, root), third);
    return Bits.isOrdinary(x) ? Bits.flipSign(root, x) : x;
  }

  private static double refineCubeRoot(double cube, double root) {
    Pair square = Pair.product(root, root);
    double excess = mulAdd(square.lo(), root, fused(square.hi(), root, -cube));
    return root - excess * ExactArithmetic.estimateReciprocal(3 * square.hi());
  }

  static double hypot(double x, double y) {
    double a = Math.abs(x);
    double b = Math.abs(y);
    double larger = a < b ? b : a;
    return Bits.isModerate(larger) ? moderateHypot(larger, a < b ? a : b) : extremeHypot(x, y);
  }

  private static double moderateHypot(double larger, double smaller) {
    Pair square = Pair.product(larger, larger);
    return Pair.product(smaller, smaller).addedTo(square.hi(), square.lo()).sqrt().rounded();
  }

  private static double extremeHypot(double x, double y) {
    Hardware.outOfLine();
    if (!Double.isFinite(x) || !Double.isFinite(y)) {
      return Double.isInfinite(x) || Double.isInfinite(y) ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    double larger = fromBits(Math.max(Bits.magnitude(x), Bits.magnitude(y)));
    double smaller = fromBits(Math.min(Bits.magnitude(x), Bits.magnitude(y)));
    if (bits(smaller) == 0) {
      return larger;
    }
    int exponent = Bits.exponent(larger);
    int gap = Math.max(Bits.exponent(smaller) - exponent, -40);
    double scaled = Bits.scaleNormal(Bits.mantissa(smaller), gap);
    return Bits.scale(moderateHypot(Bits.mantissa(larger), scaled), exponent);
  }
}
