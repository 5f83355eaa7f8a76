package dev.merapi.translator.ir;

/** The words, punctuation and quoted strings of the text form. Malformed text is refused. */
public final class Tokens {
  private static final String PUNCTUATION = "(){}[],:=";

  private final String text;
  private int offset;
  private String token = "";

  public Tokens(String text) {
    this.text = text;
    next();
  }

  /** The coming token, which is empty at the end. A string keeps its opening quote. */
  public String peek() {
    return token;
  }

  /** Takes the coming token. */
  public String next() {
    String taken = token;
    skipSpace();
    token = offset == text.length() ? "" : text.charAt(offset) == '"' ? string() : word();
    return taken;
  }

  /** Takes the coming token if it is this one. */
  public boolean accept(String expected) {
    boolean found = token.equals(expected);
    if (found) {
      next();
    }
    return found;
  }

  public void expect(String expected) {
    if (!accept(expected)) {
      throw error("expected " + expected);
    }
  }

  public IllegalArgumentException error(String problem) {
    long line = text.substring(0, offset).lines().count();
    return new IllegalArgumentException("line " + line + ", at '" + token + "': " + problem);
  }

  private void skipSpace() {
    while (offset < text.length()) {
      if (text.startsWith("//", offset)) {
        int end = text.indexOf('\n', offset);
        offset = end < 0 ? text.length() : end;
      } else if (text.charAt(offset) <= ' ') {
        offset++;
      } else {
        return;
      }
    }
  }

  private String word() {
    int start = offset++;
    if (PUNCTUATION.indexOf(text.charAt(start)) < 0) {
      while (offset < text.length()
          && text.charAt(offset) > ' '
          && PUNCTUATION.indexOf(text.charAt(offset)) < 0) {
        offset++;
      }
      while (text.startsWith("[]", offset)) {
        offset += 2;
      }
    }
    return text.substring(start, offset);
  }

  private String string() {
    StringBuilder string = new StringBuilder("\"");
    for (offset++; offset < text.length() && text.charAt(offset) != '"'; offset++) {
      if (text.charAt(offset) == '\\' && offset + 4 < text.length()) {
        string.append((char) Integer.parseInt(text, offset + 1, offset + 5, 16));
        offset += 4;
      } else {
        string.append(text.charAt(offset));
      }
    }
    if (offset == text.length()) {
      throw error("a string does not end");
    }
    offset++;
    return string.toString();
  }

  /** Writes a string as one token of printable ASCII. */
  static void quote(String string, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < string.length(); i++) {
      char character = string.charAt(i);
      if (character < ' ' || character > '~' || character == '"' || character == '\\') {
        out.append('\\').append(Integer.toHexString(0x10000 | character), 1, 5);
      } else {
        out.append(character);
      }
    }
    out.append('"');
  }
}
