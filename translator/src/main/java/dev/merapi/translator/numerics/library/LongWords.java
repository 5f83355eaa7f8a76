package dev.merapi.translator.numerics.library;

/** The two words of a long. A GPU keeps each in a register, so these cost it nothing. */
final class LongWords {
  private LongWords() {}

  static int high(long x) {
    return (int) (x >>> Integer.SIZE);
  }

  static long join(int high, int low) {
    return (Integer.toUnsignedLong(high) << Integer.SIZE) | Integer.toUnsignedLong(low);
  }
}
