package dev.merapi.kernel;

import java.lang.reflect.Array;
import java.nio.Buffer;

/**
 * An array that stays on a device between launches. Kernels and the host use it alike, and the host
 * never sees a stale value.
 *
 * <p>Instances come from {@code Gpu}; a launch accepts no other implementation. After {@link
 * #close()}, every other method throws {@link IllegalStateException}.
 *
 * @param <A> the plain array type that holds the same elements
 */
public interface DeviceArray<A> extends AutoCloseable {
  /**
   * {@return whether two arrays of numbers, each plain or on a device, share an element} In a
   * kernel's serial code it also sees through {@link #asArray()}.
   */
  static boolean overlap(Object a, Object b) {
    if (a instanceof DeviceArray<?> first) {
      return b instanceof DeviceArray<?> second && first.overlaps(second);
    }
    return a == b && Array.getLength(a) > 0;
  }

  /** {@return whether this array and another, such as a slice of it, share an element} */
  default boolean overlaps(DeviceArray<?> other) {
    return this == other && length() > 0;
  }

  /** {@return the number of elements} */
  int length();

  /**
   * {@return a view of a range, which shares its elements with this array}
   *
   * @param from the first index
   * @param to the index after the last
   * @throws IndexOutOfBoundsException if the range is not inside this array
   */
  DeviceArray<A> slice(int from, int to);

  /**
   * {@return these very elements as a plain array, at no cost}
   *
   * @throws IllegalStateException outside a launch
   */
  A asArray();

  /** {@return a copy of the elements} */
  A toArray();

  /**
   * Overwrites every element.
   *
   * @param source an array of the same length
   * @throws IllegalArgumentException if the lengths differ
   */
  void copyFrom(A source);

  /**
   * Overwrites every element from a buffer, with no copy on the heap, and advances its position.
   *
   * @param source a buffer of the stored type (shorts for halves), or a byte buffer, which is read
   *     in its own byte order
   * @throws IllegalArgumentException if the buffer is of another type, or has too little remaining
   */
  void copyFrom(Buffer source);

  /**
   * Copies every element out.
   *
   * @param destination an array of the same length
   * @throws IllegalArgumentException if the lengths differ
   */
  void copyTo(A destination);

  /**
   * Copies every element to a buffer, with no copy on the heap, and advances its position.
   *
   * @param destination a buffer of the stored type (shorts for halves), or a byte buffer, which is
   *     written in its own byte order
   * @throws IllegalArgumentException if the buffer is of another type, or has too little remaining
   */
  void copyTo(Buffer destination);

  /**
   * Frees the memory and closes every slice; on a slice, closes only that view. Closing twice is
   * harmless.
   */
  @Override
  void close();
}
