package dev.merapi.algorithms;

/**
 * Elementary functions on short ranges, from their Taylor series. They use only exact operations,
 * so unlike {@link Math}'s they give the same bits everywhere.
 */
final class Series {
  private Series() {}

  /** The sine, for |x| up to pi / 4. */
  static float sin(float x) {
    float s = x * x;
    float p = 1f / 362_880;
    p = p * s - 1f / 5_040;
    p = p * s + 1f / 120;
    p = p * s - 1f / 6;
    return x + x * s * p;
  }

  /** The cosine, for |x| up to pi / 4. */
  static float cos(float x) {
    float s = x * x;
    float p = -1f / 3_628_800;
    p = p * s + 1f / 40_320;
    p = p * s - 1f / 720;
    p = p * s + 1f / 24;
    p = p * s - 1f / 2;
    return 1 + s * p;
  }

  /** The logarithm of a positive normal number. */
  static float log(float x) {
    int exponent = Math.getExponent(x * (float) Math.sqrt(2));
    float mantissa = Float.intBitsToFloat(Float.floatToRawIntBits(x) - (exponent << 23));
    float ratio = (mantissa - 1) / (mantissa + 1);
    float s = ratio * ratio;
    float p = 1f / 9;
    p = p * s + 1f / 7;
    p = p * s + 1f / 5;
    p = p * s + 1f / 3;
    return (float) exponent * 0.6931472f + 2 * (ratio + ratio * s * p);
  }

  /** The sine, for |x| up to pi / 4. */
  static double sin(double x) {
    double s = x * x;
    double p = 1.0 / 355_687_428_096_000L;
    p = p * s - 1.0 / 1_307_674_368_000L;
    p = p * s + 1.0 / 6_227_020_800L;
    p = p * s - 1.0 / 39_916_800;
    p = p * s + 1.0 / 362_880;
    p = p * s - 1.0 / 5_040;
    p = p * s + 1.0 / 120;
    p = p * s - 1.0 / 6;
    return x + x * s * p;
  }

  /** The cosine, for |x| up to pi / 4. */
  static double cos(double x) {
    double s = x * x;
    double p = 1.0 / 20_922_789_888_000L;
    p = p * s - 1.0 / 87_178_291_200L;
    p = p * s + 1.0 / 479_001_600;
    p = p * s - 1.0 / 3_628_800;
    p = p * s + 1.0 / 40_320;
    p = p * s - 1.0 / 720;
    p = p * s + 1.0 / 24;
    p = p * s - 1.0 / 2;
    return 1 + s * p;
  }

  /** The logarithm of a positive normal number. */
  static double log(double x) {
    int exponent = Math.getExponent(x * Math.sqrt(2));
    double mantissa =
        Double.longBitsToDouble(Double.doubleToRawLongBits(x) - ((long) exponent << 52));
    double ratio = (mantissa - 1) / (mantissa + 1);
    double s = ratio * ratio;
    double p = 1.0 / 21;
    p = p * s + 1.0 / 19;
    p = p * s + 1.0 / 17;
    p = p * s + 1.0 / 15;
    p = p * s + 1.0 / 13;
    p = p * s + 1.0 / 11;
    p = p * s + 1.0 / 9;
    p = p * s + 1.0 / 7;
    p = p * s + 1.0 / 5;
    p = p * s + 1.0 / 3;
    return exponent * 0.6931471805599453 + 2 * (ratio + ratio * s * p);
  }
}
