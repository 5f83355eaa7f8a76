package dev.merapi.kernel;

/** A device array of {@code short} values. */
public interface ShortArray extends DeviceArray<short[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  short get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, short value);

  @Override
  ShortArray slice(int from, int to);
}
