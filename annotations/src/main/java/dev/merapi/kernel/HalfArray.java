package dev.merapi.kernel;

/**
 * A device array of IEEE 754 half-precision values, read and written as {@code float}. A store
 * rounds to the nearest half, ties to even.
 */
public interface HalfArray extends DeviceArray<float[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  float get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, float value);

  @Override
  HalfArray slice(int from, int to);
}
