package dev.merapi.samples;

import java.util.regex.Pattern;

/** A way to write numbers: the other mark, a space or an apostrophe may group thousands. */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private final char mark;
  private final Pattern number;
  private final Pattern separator;

  DecimalMark(char mark, char other) {
    this.mark = mark;
    separator = Pattern.compile("[" + other + "'’\\p{Zs}]");
    String whole = "(\\d*|[1-9]\\d{0,2}(" + separator + "\\d{3})+)";
    number =
        Pattern.compile("[-+−]?(?=[.,]?\\d)" + whole + "([" + mark + "]\\d*)?([eE][-+]?\\d{1,2})?");
  }

  /** Returns whether the text is a number with either mark. */
  static boolean isNumber(String text) {
    return POINT.reads(text) || COMMA.reads(text);
  }

  boolean reads(String text) {
    return number.matcher(text).matches();
  }

  /** Returns the value of a text that this mark {@link #reads}. */
  double parse(String text) {
    return Double.parseDouble(
        separator.matcher(text).replaceAll("").replace(mark, '.').replace('−', '-'));
  }
}
