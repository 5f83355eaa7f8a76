package dev.merapi.kernel;

/** A device array of {@code long} values. */
public interface LongArray extends DeviceArray<long[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  long get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, long value);

  @Override
  LongArray slice(int from, int to);
}
