package dev.merapi.translator.numerics.library;

import dev.merapi.translator.ir.attribute.Quirk;
import java.util.EnumSet;
import java.util.Set;

/**
 * The device's own instructions, which promise only what Vulkan does. The front end turns each call
 * into one instruction; the bodies stand in for a device when the library is tested on the JVM.
 */
final class Hardware {
  /** The quirks of the device that the bodies imitate. */
  static final Set<Quirk> IMITATED = EnumSet.noneOf(Quirk.class);

  private Hardware() {}

  static boolean has(Quirk quirk) {
    return IMITATED.contains(quirk);
  }

  /**
   * Marks the branch that calls it as rarely taken. That branch becomes a function of its own,
   * while every other choice between values is computed both ways, without a branch.
   */
  static void outOfLine() {}

  static boolean isBelowUnsigned(int a, int b) {
    return Integer.compareUnsigned(a, b) < 0;
  }

  static boolean isBelowUnsigned(long a, long b) {
    return Long.compareUnsigned(a, b) < 0;
  }

  static long unsignedMultiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }

  /** a * b + c, with one rounding or two. */
  static float mulAdd(float a, float b, float c) {
    return has(Quirk.FUSED_FLOAT_FMA) ? Math.fma(a, b, c) : a * b + c;
  }

  static float divide(float a, float b) {
    return has(Quirk.EXACT_FLOAT_DIVISION) ? a / b : blurred(a / b);
  }

  static float sqrt(float x) {
    return has(Quirk.EXACT_FLOAT_SQRT) ? (float) Math.sqrt(x) : blurred((float) Math.sqrt(x));
  }

  static float inverseSqrt(float x) {
    return blurred((float) (1 / Math.sqrt(x)));
  }

  static float floor(float x) {
    return (float) Math.floor(x);
  }

  static float ceil(float x) {
    return (float) Math.ceil(x);
  }

  static float rint(float x) {
    return (float) Math.rint(x);
  }

  static float min(float a, float b) {
    return Math.min(a, b);
  }

  static float max(float a, float b) {
    return Math.max(a, b);
  }

  /** a * b + c, with one rounding or two. */
  static double mulAdd(double a, double b, double c) {
    return has(Quirk.FUSED_DOUBLE_FMA) ? Math.fma(a, b, c) : a * b + c;
  }

  static double divide(double a, double b) {
    return has(Quirk.EXACT_DOUBLE_DIVISION) ? a / b : blurred(a / b);
  }

  static double sqrt(double x) {
    return has(Quirk.EXACT_DOUBLE_SQRT) ? Math.sqrt(x) : blurred(Math.sqrt(x));
  }

  static double inverseSqrt(double x) {
    return blurred(1 / Math.sqrt(x));
  }

  static double floor(double x) {
    return Math.floor(x);
  }

  static double ceil(double x) {
    return Math.ceil(x);
  }

  static double rint(double x) {
    return Math.rint(x);
  }

  static double min(double a, double b) {
    return Math.min(a, b);
  }

  static double max(double a, double b) {
    return Math.max(a, b);
  }

  static float exp2(float x) {
    return blurred((float) Math.pow(2, x));
  }

  static float log2(float x) {
    return blurred((float) (Math.log(x) / Math.log(2)));
  }

  static float sin(float x) {
    return blurred((float) Math.sin(x));
  }

  static float cos(float x) {
    return blurred((float) Math.cos(x));
  }

  /** Moves a result by up to an ulp more. */
  private static float blurred(float x) {
    int bits = Float.floatToRawIntBits(x);
    return x != 0 && Float.isFinite(x)
        ? Float.intBitsToFloat(bits + Math.floorMod(bits, 3) - 1)
        : x;
  }

  /** Leaves a result a float's precision. */
  private static double blurred(double x) {
    return x * (1 + 0x1p-23 * (Math.floorMod(Double.doubleToRawLongBits(x), 3) - 1));
  }
}
