package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.Hardware.has;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;

import dev.merapi.translator.ir.attribute.Quirk;

/** Exact reciprocals and roots that cost less than the general forms, and serve floats only. */
final class FloatShortcuts {
  private FloatShortcuts() {}

  /** 1 / x by two fused steps, which costs less than an exact division instruction. */
  static float reciprocal(float x) {
    float root = Hardware.inverseSqrt(Math.abs(x));
    float estimate = root * (float) Bits.flipSign(root, x);
    float near = mulAdd(mulAdd(-x, estimate, 1), estimate, estimate);
    float error = mulAdd(-x, near, 1);
    float result = mulAdd(error, near, near);
    // From so near, a step rounds correctly (Markstein). Special and flushed values fail the test.
    return has(Quirk.FUSED_FLOAT_FMA) && Math.abs(error) < 0x1p-24f
        ? result
        : (float) ExactArithmetic.divide(1, x);
  }

  /** Right only with {@link Quirk#FLOAT_SQRT_FROM_ESTIMATE}, which the self-test tries it for. */
  static float sqrtFromEstimate(float x) {
    float y = isTiny(x) ? x * 0x1p64f : x;
    float inverse = Hardware.inverseSqrt(y);
    float root = refineRoot(y, inverse);
    float result = isTiny(x) ? root * 0x1p-32f : root;
    // Only for zero and infinity is the estimate its own half.
    return 0.5f * inverse == inverse ? y : result;
  }

  /** Whether the error of x's root could underflow. */
  private static boolean isTiny(float x) {
    return x < 0x1p-64f;
  }

  private static float refineRoot(float x, float inverse) {
    float root = x * inverse;
    return mulAdd(mulAdd(-root, root, x), 0.5f * inverse, root);
  }

  /** {@code 1 / (float) Math.sqrt(x)}, with both its roundings. */
  static float reciprocalOfSqrt(float x) {
    return has(Quirk.FLOAT_SQRT_FROM_ESTIMATE)
        ? reciprocalOfSqrtFromEstimate(x)
        : (float) ExactArithmetic.divide(1, ExactArithmetic.sqrt(x));
  }

  /** As {@link #sqrtFromEstimate}: the one estimate serves for the division too. */
  static float reciprocalOfSqrtFromEstimate(float x) {
    float y = isTiny(x) ? x * 0x1p64f : x;
    float estimate = Hardware.inverseSqrt(y);
    float root = refineRoot(y, estimate);
    float inverse = mulAdd(mulAdd(-root, estimate, 1), estimate, estimate);
    inverse = mulAdd(mulAdd(-root, inverse, 1), inverse, inverse);
    // A step from within an ulp rounds correctly, but for a divisor of all ones (Markstein).
    inverse = (~bits(root) & Bits.fraction()) == 0 ? (float) fromBits(bits(inverse) | 1) : inverse;
    // The steps turn zero and infinity into NaN, and there the estimate was right.
    inverse = Float.isNaN(inverse) ? estimate : inverse;
    return isTiny(x) ? inverse * 0x1p32f : inverse;
  }
}
