package dev.merapi.internal.arrays;

import dev.merapi.kernel.ByteArray;

/** The device array of bytes. */
public final class ByteView extends View<byte[]> implements ByteArray {
  public ByteView(ArrayStorage storage) {
    super(storage);
  }

  private ByteView(ByteView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public byte get(int index) {
    return ((byte[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, byte value) {
    Page page;
    do {
      page = page(index);
      ((byte[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public ByteArray slice(int from, int to) {
    return new ByteView(this, from, to);
  }

  @Override
  byte[] newArray() {
    return new byte[length()];
  }
}
