package dev.merapi.translator.frontend.substitutes;

/**
 * Methods of {@link Character}, for code points up to U+FFFF and for invalid ones. They look up
 * tables that the launching JVM fills, so they follow its version of Unicode.
 */
@SuppressWarnings({"MutablePublicArray", "CharacterGetNumericValue"})
public final class JdkCharacters {
  private static final int COUNT = Character.MAX_VALUE + 1;
  private static final int DIGIT = 1;
  private static final int LETTER = 2;
  private static final int UPPER = 4;
  private static final int LOWER = 8;
  private static final int WHITESPACE = 16;
  private static final int SPACE = 32;
  private static final int ALPHABETIC = 64;

  /** The kinds of each character. It and the other tables are public for a launch to read. */
  public static final byte[] KINDS = new byte[COUNT];

  public static final char[] UPPER_CASE = new char[COUNT];

  public static final char[] LOWER_CASE = new char[COUNT];

  public static final byte[] DIGITS = new byte[COUNT];

  public static final int[] NUMERIC_VALUES = new int[COUNT];

  static {
    for (int c = 0; c < COUNT; c++) {
      KINDS[c] =
          (byte)
              ((Character.isDigit(c) ? DIGIT : 0)
                  | (Character.isLetter(c) ? LETTER : 0)
                  | (Character.isUpperCase(c) ? UPPER : 0)
                  | (Character.isLowerCase(c) ? LOWER : 0)
                  | (Character.isWhitespace(c) ? WHITESPACE : 0)
                  | (Character.isSpaceChar(c) ? SPACE : 0)
                  | (Character.isAlphabetic(c) ? ALPHABETIC : 0));
      UPPER_CASE[c] = Character.toUpperCase((char) c);
      LOWER_CASE[c] = Character.toLowerCase((char) c);
      DIGITS[c] = (byte) Character.digit(c, Character.MAX_RADIX);
      NUMERIC_VALUES[c] = Character.getNumericValue(c);
    }
  }

  private JdkCharacters() {}

  private static boolean is(int c, int kinds) {
    return Character.isBmpCodePoint(c) && (KINDS[c] & kinds) != 0;
  }

  static boolean isDigit(int c) {
    return is(c, DIGIT);
  }

  static boolean isLetter(int c) {
    return is(c, LETTER);
  }

  static boolean isLetterOrDigit(int c) {
    return is(c, LETTER | DIGIT);
  }

  static boolean isUpperCase(int c) {
    return is(c, UPPER);
  }

  static boolean isLowerCase(int c) {
    return is(c, LOWER);
  }

  static boolean isWhitespace(int c) {
    return is(c, WHITESPACE);
  }

  static boolean isSpaceChar(int c) {
    return is(c, SPACE);
  }

  static boolean isAlphabetic(int c) {
    return is(c, ALPHABETIC);
  }

  static int toUpperCase(int c) {
    return Character.isBmpCodePoint(c) ? UPPER_CASE[c] : c;
  }

  static int toLowerCase(int c) {
    return Character.isBmpCodePoint(c) ? LOWER_CASE[c] : c;
  }

  static int digit(int c, int radix) {
    boolean valid = radix >= Character.MIN_RADIX && radix <= Character.MAX_RADIX;
    return valid && Character.isBmpCodePoint(c) && DIGITS[c] < radix ? DIGITS[c] : -1;
  }

  static int getNumericValue(int c) {
    return Character.isBmpCodePoint(c) ? NUMERIC_VALUES[c] : -1;
  }
}
