package dev.merapi.translator.library;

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
    float larger = fromBits(Math.max(FloatBits.magnitude(x), FloatBits.magnitude(y)));
    float smaller = fromBits(Math.min(FloatBits.magnitude(x), FloatBits.magnitude(y)));
    return FloatBits.isModerate(larger)
        ? moderateHypot(larger, smaller)
        : extremeHypot(larger, smaller);
  }

  private static float moderateHypot(float larger, float smaller) {
    FloatPair square = FloatPair.product(larger, larger);
    return FloatPair.product(smaller, smaller).addedTo(square.hi(), square.lo()).sqrt().rounded();
  }

  private static float extremeHypot(float larger, float smaller) {
    Hardware.outOfLine();
    if (!(FloatBits.isOrdinary(larger) && FloatBits.isOrdinary(smaller))) {
      // Infinity wins even over NaN.
      return smaller == Float.POSITIVE_INFINITY ? smaller : larger;
    }
    int exponent = FloatBits.exponent(larger);
    int gap = Math.max(FloatBits.exponent(smaller) - exponent, -40);
    float scaled = FloatBits.scaleNormal(FloatBits.mantissa(smaller), gap);
    return FloatBits.scale(moderateHypot(FloatBits.mantissa(larger), scaled), exponent);
  }
}
