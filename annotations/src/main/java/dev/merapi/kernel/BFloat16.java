package dev.merapi.kernel;

/**
 * Conversions for bfloat16, the upper 16 bits of a {@code float}. Values are stored in a {@code
 * short[]} or a {@link ShortArray}.
 */
public final class BFloat16 {
  private static final short NAN = 0x7fc0;

  private BFloat16() {}

  /** {@return the value of a bfloat16, exactly} */
  public static float toFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }

  /** {@return the bits of the nearest bfloat16, ties to even} */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int odd = bits >> 16 & 1;
    return Float.isNaN(value) ? NAN : (short) ((bits + 0x7fff + odd) >> 16);
  }
}
