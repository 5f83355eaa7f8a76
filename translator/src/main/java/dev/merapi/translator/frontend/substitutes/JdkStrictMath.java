package dev.merapi.translator.frontend.substitutes;

/** The function of {@link StrictMath} that {@code Random.nextGaussian} needs. */
final class JdkStrictMath {
  private static final double LN2_HIGH = 0x1.62e42feep-1;
  private static final double LN2_LOW = 0x1.a39ef35793c76p-33;

  private JdkStrictMath() {}

  /** StrictMath's bits follow from fdlibm's constants, cases and order of operations. */
  static double log(double x) {
    if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
      return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
    }
    boolean subnormal = x < Double.MIN_NORMAL;
    long bits = Double.doubleToRawLongBits(subnormal ? x * 0x1p54 : x);
    int leading = (int) (bits >> 32) & 0xFFFFF;
    // The significand moves to between the square roots of one half and of two.
    int halved = (leading + 0x95F64) >> 20;
    double exponent = (int) (bits >> 52) - 1023 + halved - (subnormal ? 54 : 0);
    double f = Double.longBitsToDouble((bits & 0xFFFFFFFFFFFFFL) | ((1023L - halved) << 52)) - 1;
    return exponent * LN2_HIGH - (excess(f, leading, exponent * LN2_LOW) - f);
  }

  /** By how much {@code f} exceeds {@code log(1 + f) + low}. */
  private static double excess(double f, int leading, double low) {
    if (((leading + 2) & 0xFFFFF) < 3) {
      return f * f * (0.5 - 0x1.5555555555555p-2 * f) - low;
    }
    double s = f / (2 + f);
    double z = s * s;
    double w = z * z;
    double even =
        w * (0x1.999999997fa04p-2 + w * (0x1.c71c51d8e78afp-3 + w * 0x1.39a09d078c69fp-3));
    double odd =
        z
            * (0x1.5555555555593p-1
                + w
                    * (0x1.2492494229359p-2
                        + w * (0x1.7466496cb03dep-3 + w * 0x1.2f112df3e5244p-3)));
    double series = odd + even;
    double halfSquare = 0.5 * f * f;
    return leading >= 0x6147A && leading <= 0x6B851
        ? halfSquare - (s * (halfSquare + series) + low)
        : s * (f - series) - low;
  }
}
