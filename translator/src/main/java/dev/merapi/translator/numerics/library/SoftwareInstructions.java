package dev.merapi.translator.numerics.library;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

/**
 * Replacements for instructions that a driver gets wrong. They have no loop and no floating-point
 * arithmetic, and use no instruction that has a replacement itself. Each is right wherever SPIR-V
 * defines its instruction.
 */
final class SoftwareInstructions {
  private static final long LOW_WORD = 0xffff_ffffL;

  private SoftwareInstructions() {}

  static float floor(float x) {
    return intBitsToFloat((int) Encoding.ofFloats().floor(floatToRawIntBits(x)));
  }

  static double floor(double x) {
    return longBitsToDouble(Encoding.ofDoubles().floor(doubleToRawLongBits(x)));
  }

  static float ceil(float x) {
    return intBitsToFloat((int) Encoding.ofFloats().ceil(floatToRawIntBits(x)));
  }

  static double ceil(double x) {
    return longBitsToDouble(Encoding.ofDoubles().ceil(doubleToRawLongBits(x)));
  }

  static float rint(float x) {
    return intBitsToFloat((int) Encoding.ofFloats().rint(floatToRawIntBits(x)));
  }

  static double rint(double x) {
    return longBitsToDouble(Encoding.ofDoubles().rint(doubleToRawLongBits(x)));
  }

  static int toInt(float x) {
    return (int) toLong(x);
  }

  static int toInt(double x) {
    return (int) toLong(x);
  }

  static long toLong(float x) {
    return Encoding.ofFloats().toInteger(floatToRawIntBits(x));
  }

  static long toLong(double x) {
    return Encoding.ofDoubles().toInteger(doubleToRawLongBits(x));
  }

  static float toFloat(int n) {
    return toFloat((long) n);
  }

  static float toFloat(long n) {
    return intBitsToFloat((int) Encoding.ofFloats().fromInteger(n));
  }

  static float toFloat(double x) {
    return intBitsToFloat(
        (int) Encoding.ofFloats().from(Encoding.ofDoubles(), doubleToRawLongBits(x)));
  }

  static double toDouble(int n) {
    return toDouble((long) n);
  }

  static double toDouble(long n) {
    return longBitsToDouble(Encoding.ofDoubles().fromInteger(n));
  }

  static double toDouble(float x) {
    return longBitsToDouble(Encoding.ofDoubles().from(Encoding.ofFloats(), floatToRawIntBits(x)));
  }

  static int divide(int a, int b) {
    int size = divideUnsigned(Math.abs(a), Math.abs(b));
    return (a ^ b) < 0 ? -size : size;
  }

  static long divide(long a, long b) {
    long size = divideUnsigned(Math.abs(a), Math.abs(b));
    return (a ^ b) < 0 ? -size : size;
  }

  /** As for longs, in less code, which every module that divides ints carries. */
  static int divideUnsigned(int a, int b) {
    int inverse = refine(b, refine(b, refine(b, refine(b, refine(b, 1 << leadingZeros(b))))));
    long dividend = a & LOW_WORD;
    long divisor = b & LOW_WORD;
    long estimate = high(dividend * (inverse & LOW_WORD));
    return (int) correct(dividend, divisor, correct(dividend, divisor, estimate));
  }

  /** Newton's steps approach 2^64 / b from below, and leave a quotient at most two too small. */
  static long divideUnsigned(long a, long b) {
    long inverse = refine(b, refine(b, refine(b, 1L << leadingZeros(b))));
    inverse = refine(b, refine(b, refine(b, inverse)));
    return correct(a, b, correct(a, b, multiplyHighUnsigned(a, inverse)));
  }

  private static int refine(int divisor, int inverse) {
    return inverse + multiplyHighUnsigned(inverse, -divisor * inverse);
  }

  private static long refine(long divisor, long inverse) {
    return inverse + multiplyHighUnsigned(inverse, -divisor * inverse);
  }

  private static long correct(long a, long b, long quotient) {
    return Hardware.isBelowUnsigned(a - quotient * b, b) ? quotient : quotient + 1;
  }

  static int multiplyHigh(int a, int b) {
    return (int) (((long) a * b) >> Integer.SIZE);
  }

  static long multiplyHigh(long a, long b) {
    return multiplyHighUnsigned(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
  }

  static int multiplyHighUnsigned(int a, int b) {
    return (int) high((a & LOW_WORD) * (b & LOW_WORD));
  }

  static long multiplyHighUnsigned(long a, long b) {
    long first = high(a) * (b & LOW_WORD) + high((a & LOW_WORD) * (b & LOW_WORD));
    long second = (a & LOW_WORD) * high(b) + (first & LOW_WORD);
    return high(a) * high(b) + high(first) + high(second);
  }

  private static long high(long x) {
    return x >>> Integer.SIZE;
  }

  static int dotSigned(int a, int b) {
    return dot(a, -1, b, -1);
  }

  static int dotUnsigned(int a, int b) {
    return dot(a, 0xff, b, 0xff);
  }

  static int dotMixed(int a, int b) {
    return dot(a, -1, b, 0xff);
  }

  /** A mask keeps or drops the extension of each byte's sign. */
  private static int dot(int a, int maskOfA, int b, int maskOfB) {
    return ((byte) a & maskOfA) * ((byte) b & maskOfB)
        + ((byte) (a >> 8) & maskOfA) * ((byte) (b >> 8) & maskOfB)
        + ((byte) (a >> 16) & maskOfA) * ((byte) (b >> 16) & maskOfB)
        + ((a >> 24) & maskOfA) * ((b >> 24) & maskOfB);
  }

  static int bitCount(int x) {
    int pairs = x - ((x >>> 1) & 0x5555_5555);
    int nibbles = (pairs & 0x3333_3333) + ((pairs >>> 2) & 0x3333_3333);
    return (((nibbles + (nibbles >>> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >>> 24;
  }

  static int leadingZeros(int x) {
    return bitCount(~smear(smear(smear(smear(smear(x, 1), 2), 4), 8), 16));
  }

  static int leadingZeros(long x) {
    int upper = (int) high(x);
    return leadingZeros(upper == 0 ? (int) x : upper) + (upper == 0 ? Integer.SIZE : 0);
  }

  private static int smear(int x, int distance) {
    return x | (x >>> distance);
  }

  static int trailingZeros(int x) {
    return bitCount(~x & (x - 1));
  }

  static int reverse(int x) {
    int withinBytes = swap(swap(swap(x, 1, 0x5555_5555), 2, 0x3333_3333), 4, 0x0f0f_0f0f);
    return swap(swap(withinBytes, 8, 0x00ff_00ff), 16, 0x0000_ffff);
  }

  private static int swap(int x, int distance, int lower) {
    return ((x & lower) << distance) | ((x >>> distance) & lower);
  }
}
