package dev.merapi.kernel;

/** Arithmetic on four bytes packed in an {@code int}, the first in its lowest bits. */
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
}
