package dev.merapi.translator.substitutes;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Methods of {@link Arrays}, each for all the primitive types at once. The boxes cost nothing in a
 * kernel, and compare as those methods do.
 */
final class JdkArrays {
  private JdkArrays() {}

  static void sort(Object array) {
    sortRange(array, 0, Array.getLength(array));
  }

  static void sort(Object array, int from, int to) {
    int length = Array.getLength(array);
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
    sortRange(array, from, to);
  }

  /** Shell's sort, which needs no stack and is an insertion sort for a few elements. */
  private static void sortRange(Object array, int from, int to) {
    int gap = 1;
    while (gap < (to - from) / 9) {
      gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
      for (int next = from + gap; next < to; next++) {
        @SuppressWarnings("unchecked") // Every box compares with its own kind.
        Comparable<Object> value = (Comparable<Object>) Array.get(array, next);
        int hole = next;
        for (;
            hole - gap >= from && value.compareTo(Array.get(array, hole - gap)) < 0;
            hole -= gap) {
          Array.set(array, hole, Array.get(array, hole - gap));
        }
        Array.set(array, hole, value);
      }
    }
  }

  static boolean equals(@Nullable Object first, @Nullable Object second) {
    if (first == null || second == null) {
      return first == null && second == null;
    }
    boolean equal = Array.getLength(first) == Array.getLength(second);
    for (int i = 0; equal && i < Array.getLength(first); i++) {
      equal = Array.get(first, i).equals(Array.get(second, i));
    }
    return equal;
  }
}
