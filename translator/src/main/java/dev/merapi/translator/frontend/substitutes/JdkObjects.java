package dev.merapi.translator.frontend.substitutes;

import java.util.Objects;

/** The range checks of {@link Objects}, whose own messages go through a formatter. */
final class JdkObjects {
  private JdkObjects() {}

  static int checkFromToIndex(int from, int to, int length) {
    if (from < 0 || from > to || to > length) {
      throw outOfBounds("Range [" + from + ", " + to + ")", length);
    }
    return from;
  }

  static int checkFromIndexSize(int from, int size, int length) {
    if ((from | size | length) < 0 || size > length - from) {
      throw outOfBounds("Range [" + from + ", " + from + " + " + size + ")", length);
    }
    return from;
  }

  private static IndexOutOfBoundsException outOfBounds(String place, int length) {
    return new IndexOutOfBoundsException(place + " out of bounds for length " + length);
  }
}
