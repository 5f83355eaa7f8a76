package dev.merapi.kernel;

/** Conversions for IEEE 754 half precision, whose 16 bits travel in a {@code short}. */
public final class Half {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;
  private static final int SMALLEST_NORMAL = 0x0400;

  /** How many more significand bits a float has. */
  private static final int EXTRA_BITS = 13;

  /** The difference of the exponent biases, where a float keeps its exponent. */
  private static final int REBIAS = (127 - 15) << 23;

  private Half() {}

  /**
   * {@return the value of a half, exactly}
   *
   * @param bits the half's bits
   */
  public static float toFloat(short bits) {
    int magnitude = bits & (SIGN - 1);
    int widened;
    if (magnitude < SMALLEST_NORMAL) {
      widened = Float.floatToRawIntBits(magnitude * 0x1p-24f);
    } else {
      widened = (magnitude << EXTRA_BITS) + (magnitude < INFINITY ? REBIAS : 2 * REBIAS);
    }
    return Float.intBitsToFloat((bits & SIGN) << 16 | widened);
  }

  /**
   * {@return the bits of the nearest half, ties to even}
   *
   * @param value any float; beyond the largest half it becomes an infinity
   */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int magnitude = bits & Integer.MAX_VALUE;
    int narrowed;
    if (Float.isNaN(value)) {
      narrowed = NAN;
    } else if (Math.abs(value) < 0x1p-14f) {
      narrowed = (int) Math.rint(Math.abs(value) * 0x1p24f);
    } else {
      int justBelowHalfway = (1 << (EXTRA_BITS - 1)) - 1;
      int odd = magnitude >> EXTRA_BITS & 1;
      narrowed = Math.min((magnitude - REBIAS + justBelowHalfway + odd) >> EXTRA_BITS, INFINITY);
    }
    return (short) (bits >>> 16 & SIGN | narrowed);
  }
}
