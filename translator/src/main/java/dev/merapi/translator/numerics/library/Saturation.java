package dev.merapi.translator.numerics.library;

/** Java's conversions to integers, from instructions that are defined only in range. */
final class Saturation {
  private Saturation() {}

  static int toInt(float x) {
    int converted = (int) (Math.abs(x) < 0x1p31f ? x : 0);
    return x >= 0x1p31f ? Integer.MAX_VALUE : x <= -0x1p31f ? Integer.MIN_VALUE : converted;
  }

  static long toLong(float x) {
    long converted = (long) (Math.abs(x) < 0x1p63f ? x : 0);
    return x >= 0x1p63f ? Long.MAX_VALUE : x <= -0x1p63f ? Long.MIN_VALUE : converted;
  }

  static int toInt(double x) {
    int converted = (int) (Math.abs(x) < 0x1p31 ? x : 0);
    return x >= 0x1p31 ? Integer.MAX_VALUE : x <= -0x1p31 ? Integer.MIN_VALUE : converted;
  }

  static long toLong(double x) {
    long converted = (long) (Math.abs(x) < 0x1p63 ? x : 0);
    return x >= 0x1p63 ? Long.MAX_VALUE : x <= -0x1p63 ? Long.MIN_VALUE : converted;
  }
}
