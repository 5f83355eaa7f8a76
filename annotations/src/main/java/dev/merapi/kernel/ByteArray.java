package dev.merapi.kernel;

/** A device array of {@code byte} values. */
public interface ByteArray extends DeviceArray<byte[]> {
  /**
   * {@return an element}
   *
   * @param index its index
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  byte get(int index);

  /**
   * Replaces an element.
   *
   * @param index its index
   * @param value its new value
   * @throws ArrayIndexOutOfBoundsException if there is no such element
   */
  void set(int index, byte value);

  @Override
  ByteArray slice(int from, int to);
}
