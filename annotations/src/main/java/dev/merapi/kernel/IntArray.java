package dev.merapi.kernel;

/** A device array of {@code int} values. */
public interface IntArray extends DeviceArray<int[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  int get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, int value);

  @Override
  IntArray slice(int from, int to);
}
