package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.FloatBits.fromBits;
import static dev.merapi.translator.library.FloatPair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** The cube root and the hypotenuse of floats, in float arithmetic. */
final class FloatRoots {
  private FloatRoots() {}

  static float cbrt(float x) {
    int exponent = FloatBits.exponent(x);
    int third = (exponent + 1200) / 3 - 400;
    float cube = FloatBits.scaleNormal(FloatBits.mantissa(x), exponent - 3 * third);
    float root = Hardware.exp2(Hardware.log2(cube) * (1f / 3));
    root = FloatBits.scaleNormal(refineCubeRoot(cube, root), third);
    return FloatBits.isOrdinary(x) ? FloatBits.flipSign(root, x) : x;
  }

  private static float refineCubeRoot(float cube, float root) {
    FloatPair square = FloatPair.product(root, root);
    float excess = mulAdd(square.lo(), root, fused(square.hi(), root, -cube));
    return root - excess * FloatArithmetic.estimateReciprocal(3 * square.hi());
  }

  static float hypot(float x, float y) {
    float a = Math.abs(x);
    float b = Math.abs(y);
    float larger = a < b ? b : a;
    return FloatBits.isModerate(larger) ? moderateHypot(larger, a < b ? a : b) : extremeHypot(x, y);
  }

  private static float moderateHypot(float larger, float smaller) {
    FloatPair square = FloatPair.product(larger, larger);
    return FloatPair.product(smaller, smaller).addedTo(square.hi(), square.lo()).sqrt().rounded();
  }

  private static float extremeHypot(float x, float y) {
    Hardware.outOfLine();
    if (!Float.isFinite(x) || !Float.isFinite(y)) {
      return Float.isInfinite(x) || Float.isInfinite(y) ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    float larger = fromBits(Math.max(FloatBits.magnitude(x), FloatBits.magnitude(y)));
    float smaller = fromBits(Math.min(FloatBits.magnitude(x), FloatBits.magnitude(y)));
    if (bits(smaller) == 0) {
      return larger;
    }
    int exponent = FloatBits.exponent(larger);
    int gap = Math.max(FloatBits.exponent(smaller) - exponent, -40);
    float scaled = FloatBits.scaleNormal(FloatBits.mantissa(smaller), gap);
    return FloatBits.scale(moderateHypot(FloatBits.mantissa(larger), scaled), exponent);
  }
}
