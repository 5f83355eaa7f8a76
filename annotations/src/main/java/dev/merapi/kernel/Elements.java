package dev.merapi.kernel;

import java.lang.reflect.Array;

/** Boxed access to plain and device arrays alike, for operations as the JVM runs them. */
final class Elements {
  private Elements() {}

  static Number get(Object array, int index) {
    if (array instanceof IntArray ints) {
      return ints.get(index);
    } else if (array instanceof LongArray longs) {
      return longs.get(index);
    } else if (array instanceof FloatArray floats) {
      return floats.get(index);
    } else if (array instanceof DoubleArray doubles) {
      return doubles.get(index);
    } else if (array instanceof HalfArray halves) {
      return halves.get(index);
    } else if (array instanceof ShortArray shorts) {
      return shorts.get(index);
    } else if (array instanceof ByteArray bytes) {
      return bytes.get(index);
    }
    return (Number) Array.get(array, checkIndex(index, Array.getLength(array)));
  }

  static void set(Object array, int index, Number value) {
    if (array instanceof IntArray ints) {
      ints.set(index, value.intValue());
    } else if (array instanceof LongArray longs) {
      longs.set(index, value.longValue());
    } else if (array instanceof FloatArray floats) {
      floats.set(index, value.floatValue());
    } else if (array instanceof DoubleArray doubles) {
      doubles.set(index, value.doubleValue());
    } else if (array instanceof HalfArray halves) {
      halves.set(index, value.floatValue());
    } else if (array instanceof ShortArray shorts) {
      shorts.set(index, value.shortValue());
    } else if (array instanceof ByteArray bytes) {
      bytes.set(index, value.byteValue());
    } else {
      Array.set(array, checkIndex(index, Array.getLength(array)), value);
    }
  }

  /** Throws what an array access would, which reflection and buffers do not. */
  static int checkIndex(int index, int length) {
    if (index < 0 || index >= length) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + length);
    }
    return index;
  }
}
