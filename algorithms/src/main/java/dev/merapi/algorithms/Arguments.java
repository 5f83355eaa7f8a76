package dev.merapi.algorithms;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.ShortArray;

/** Checks of the algorithms' arguments, whose messages a kernel can also build. */
final class Arguments {
  private Arguments() {}

  /** Returns the length of an array, inside a launch or outside. */
  static int length(Object array) {
    if (array instanceof float[] floats) {
      return floats.length;
    } else if (array instanceof short[] halves) {
      return halves.length;
    } else if (array instanceof int[] ints) {
      return ints.length;
    } else if (array instanceof long[] longs) {
      return longs.length;
    }
    return array instanceof double[] doubles ? doubles.length : ((DeviceArray<?>) array).length();
  }

  static void checkElementType(DeviceArray<?> array) {
    if (array instanceof ByteArray || array instanceof ShortArray || array instanceof HalfArray) {
      throw new IllegalArgumentException("The array must hold int, long, float or double values");
    }
  }

  static void checkApart(Object input, Object output) {
    if (DeviceArray.overlap(input, output)) {
      throw new IllegalArgumentException("The output overlaps an input");
    }
  }

  /** Checks that two outputs overlap neither an input nor each other. */
  static void checkApart(Object input, Object first, Object second) {
    checkApart(input, first);
    checkApart(input, second);
    if (DeviceArray.overlap(first, second)) {
      throw new IllegalArgumentException("The outputs overlap");
    }
  }

  static void checkSameLength(String names, int first, int second) {
    if (first != second) {
      throw new IllegalArgumentException(
          "The lengths of " + names + " differ: " + first + " and " + second);
    }
  }

  /** Returns a count of results, if they fit. The words go between the two numbers. */
  static int checkRoom(int count, String words, int room) {
    if (count > room) {
      throw new IllegalArgumentException(count + words + room);
    }
    return count;
  }

  static void checkHolds(String name, int length, int batches, int rows, int columns) {
    long size = (long) rows * columns;
    if ((rows | columns) < 0 || Math.min(size, length + 1L) * batches > length) {
      throw new IllegalArgumentException(
          name
              + " has "
              + length
              + " elements, so it cannot hold "
              + batches
              + " x "
              + rows
              + " x "
              + columns);
    }
  }

  /** Returns how many tiles cover a length, without the overflow of rounding up by addition. */
  static int tiles(int length, int tile) {
    return length == 0 ? 0 : (length - 1) / tile + 1;
  }
}
