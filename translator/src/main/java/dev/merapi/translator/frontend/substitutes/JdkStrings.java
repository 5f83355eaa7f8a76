package dev.merapi.translator.frontend.substitutes;

/** Methods of {@link String}, for a receiver that is a constant. */
final class JdkStrings {
  private JdkStrings() {}

  static boolean isEmpty(String text) {
    return text.length() == 0;
  }

  static char[] toCharArray(String text) {
    char[] characters = new char[text.length()];
    for (int i = 0; i < characters.length; i++) {
      characters[i] = text.charAt(i);
    }
    return characters;
  }

  static int indexOf(String text, int codePoint) {
    boolean isPair = Character.isSupplementaryCodePoint(codePoint);
    int first = isPair ? Character.highSurrogate(codePoint) : codePoint;
    int found = -1;
    for (int i = text.length() - 1; i >= 0; i--) {
      if (text.charAt(i) == first
          && (!isPair
              || (i + 1 < text.length()
                  && text.charAt(i + 1) == Character.lowSurrogate(codePoint)))) {
        found = i;
      }
    }
    return found;
  }
}
