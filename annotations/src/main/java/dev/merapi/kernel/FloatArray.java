package dev.merapi.kernel;

/** A device array of {@code float} values. */
public interface FloatArray extends DeviceArray<float[]> {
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
  FloatArray slice(int from, int to);
}
