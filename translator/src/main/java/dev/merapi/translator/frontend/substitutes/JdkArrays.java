package dev.merapi.translator.frontend.substitutes;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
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
    checkRange(array, from, to);
    sortRange(array, from, to);
  }

  private static void checkRange(Object array, int from, int to) {
    int length = Array.getLength(array);
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }

  /** Shell's sort, which needs no stack and is an insertion sort for a few elements. */
  private static void sortRange(Object array, int from, int to) {
    int gap = 1;
    while (gap < (to - from) / 9) {
      gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
      for (int next = from + gap; next < to; next++) {
        Object value = Array.get(array, next);
        int hole = next;
        for (;
            hole - gap >= from && compare(null, value, Array.get(array, hole - gap)) < 0;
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
    return Array.getLength(first) == Array.getLength(second) && mismatch(first, second) < 0;
  }

  static boolean equals(Object a, int aFrom, int aTo, Object b, int bFrom, int bTo) {
    return mismatch(a, aFrom, aTo, b, bFrom, bTo) < 0;
  }

  static int mismatch(Object a, Object b) {
    return mismatch(a, 0, Array.getLength(a), b, 0, Array.getLength(b));
  }

  static int mismatch(Object a, int aFrom, int aTo, Object b, int bFrom, int bTo) {
    checkRange(a, aFrom, aTo);
    checkRange(b, bFrom, bTo);
    int common = Math.min(aTo - aFrom, bTo - bFrom);
    for (int i = 0; i < common; i++) {
      if (!Array.get(a, aFrom + i).equals(Array.get(b, bFrom + i))) {
        return i;
      }
    }
    return aTo - aFrom == bTo - bFrom ? -1 : common;
  }

  static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    return compare(a, 0, Array.getLength(a), b, 0, Array.getLength(b));
  }

  static int compare(Object a, int aFrom, int aTo, Object b, int bFrom, int bTo) {
    int at = mismatch(a, aFrom, aTo, b, bFrom, bTo);
    return at >= 0 && at < Math.min(aTo - aFrom, bTo - bFrom)
        ? compare(null, Array.get(a, aFrom + at), Array.get(b, bFrom + at))
        : (aTo - aFrom) - (bTo - bFrom);
  }

  static void sort(Object[] array) {
    sort(array, null);
  }

  /** An insertion sort, since the order of equal objects must stay. */
  static void sort(Object[] array, @Nullable Comparator<Object> order) {
    for (int next = 1; next < array.length; next++) {
      Object value = array[next];
      int hole = next;
      for (; hole > 0 && compare(order, value, array[hole - 1]) < 0; hole--) {
        array[hole] = array[hole - 1];
      }
      array[hole] = value;
    }
  }

  /** Compares two objects, in their natural order if no other is given. */
  @SuppressWarnings("unchecked") // The JDK casts alike.
  static int compare(@Nullable Comparator<Object> order, Object a, Object b) {
    return order == null ? ((Comparable<Object>) a).compareTo(b) : order.compare(a, b);
  }
}
