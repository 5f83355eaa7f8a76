package dev.merapi.kernel;

/** A device array of {@code double} values. */
public interface DoubleArray extends DeviceArray<double[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  double get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, double value);

  @Override
  DoubleArray slice(int from, int to);
}
