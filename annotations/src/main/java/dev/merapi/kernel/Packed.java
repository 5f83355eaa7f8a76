package dev.merapi.kernel;

import java.util.function.IntUnaryOperator;

/** Four bytes, or two 16-bit values, packed in an {@code int}, the first in its lowest bits. */
public final class Packed {
  private Packed() {}

  /** {@return the low bytes of four values, packed} */
  public static int bytes(int first, int second, int third, int fourth) {
    return first & 255 | (second & 255) << 8 | (third & 255) << 16 | fourth << 24;
  }

  /** {@return the dot product of four signed bytes with four signed bytes} */
  public static int dot(int a, int b) {
    return (byte) a * (byte) b
        + (byte) (a >> 8) * (byte) (b >> 8)
        + (byte) (a >> 16) * (byte) (b >> 16)
        + (a >> 24) * (b >> 24);
  }

  /** {@return the dot product of four unsigned bytes with four unsigned bytes} */
  public static int dotUnsigned(int a, int b) {
    return (a & 255) * (b & 255)
        + (a >> 8 & 255) * (b >> 8 & 255)
        + (a >> 16 & 255) * (b >> 16 & 255)
        + (a >>> 24) * (b >>> 24);
  }

  /** {@return the dot product of four signed bytes with four unsigned bytes} */
  public static int dotMixed(int signed, int unsigned) {
    return (byte) signed * (unsigned & 255)
        + (byte) (signed >> 8) * (unsigned >> 8 & 255)
        + (byte) (signed >> 16) * (unsigned >> 16 & 255)
        + (signed >> 24) * (unsigned >>> 24);
  }

  /**
   * {@return the 16 elements from {@code index} on, packed} It is one access if that is a multiple
   * of 16.
   */
  public static Int4 load(byte[] array, int index) {
    return pack(8, offset -> array[index + offset]);
  }

  /**
   * {@return the 16 elements from {@code index} on, packed} It is one access if that is a multiple
   * of 16.
   */
  public static Int4 load(ByteArray array, int index) {
    return pack(8, offset -> array.get(index + offset));
  }

  /**
   * {@return the 8 elements from {@code index} on, packed} It is one access if that is a multiple
   * of 8.
   */
  public static Int4 load(short[] array, int index) {
    return pack(16, offset -> array[index + offset]);
  }

  /**
   * {@return the 8 elements from {@code index} on, packed} It is one access if that is a multiple
   * of 8.
   */
  public static Int4 load(ShortArray array, int index) {
    return pack(16, offset -> array.get(index + offset));
  }

  /**
   * {@return the 8 elements from {@code index} on, packed} It is one access if that is a multiple
   * of 8.
   */
  public static Int4 load(HalfArray array, int index) {
    return pack(16, offset -> Half.fromFloat(array.get(index + offset)));
  }

  /**
   * Replaces the 16 elements from {@code index} on. It is one access if that is a multiple of 16.
   */
  public static void store(byte[] array, int index, Int4 words) {
    unpack(8, words, (offset, bits) -> array[index + offset] = (byte) bits);
  }

  /**
   * Replaces the 16 elements from {@code index} on. It is one access if that is a multiple of 16.
   */
  public static void store(ByteArray array, int index, Int4 words) {
    unpack(8, words, (offset, bits) -> array.set(index + offset, (byte) bits));
  }

  /** Replaces the 8 elements from {@code index} on. It is one access if that is a multiple of 8. */
  public static void store(short[] array, int index, Int4 words) {
    unpack(16, words, (offset, bits) -> array[index + offset] = (short) bits);
  }

  /** Replaces the 8 elements from {@code index} on. It is one access if that is a multiple of 8. */
  public static void store(ShortArray array, int index, Int4 words) {
    unpack(16, words, (offset, bits) -> array.set(index + offset, (short) bits));
  }

  /** Replaces the 8 elements from {@code index} on. It is one access if that is a multiple of 8. */
  public static void store(HalfArray array, int index, Int4 words) {
    unpack(16, words, (offset, bits) -> array.set(index + offset, Half.toFloat((short) bits)));
  }

  private static Int4 pack(int width, IntUnaryOperator elements) {
    return new Int4(
        word(0, width, elements),
        word(1, width, elements),
        word(2, width, elements),
        word(3, width, elements));
  }

  private static int word(int index, int width, IntUnaryOperator elements) {
    int word = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += width) {
      word |=
          (elements.applyAsInt((index * Integer.SIZE + shift) / width) & ~(-1 << width)) << shift;
    }
    return word;
  }

  private static void unpack(int width, Int4 words, Fragment.Writer elements) {
    for (int bit = 0; bit < 4 * Integer.SIZE; bit += width) {
      elements.write(bit / width, words.component(bit / Integer.SIZE) >> bit);
    }
  }
}
