package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Hardware.mulAdd;

/** What {@code fastMath} makes of the functions of a float that the hardware can approximate. */
final class FastFunctions {
  private FastFunctions() {}

  static float exp(float x) {
    return Hardware.exp2(x * 0x1.715476p0f);
  }

  static float log(float x) {
    return Hardware.log2(x) * 0x1.62e43p-1f;
  }

  static float log10(float x) {
    return Hardware.log2(x) * 0x1.344136p-2f;
  }

  static float pow(float x, float y) {
    float size = Hardware.exp2(y * Hardware.log2(Math.abs(x)));
    return y == 0 ? 1 : (float) Logarithm.withSignOfPower(x, y, size);
  }

  static float tan(float x) {
    return Hardware.divide(Hardware.sin(x), Hardware.cos(x));
  }

  static float tanh(float x) {
    float s = x * x;
    // The quotient cancels near zero, where the series is short.
    float series = mulAdd(mulAdd(s, 2f / 15, -1f / 3), s * x, x);
    return s < 0.01f ? series : 1 - Hardware.divide(2, exp(2 * Hardware.min(x, 20)) + 1);
  }

  static float hypot(float x, float y) {
    return Hardware.sqrt(mulAdd(x, x, y * y));
  }
}
