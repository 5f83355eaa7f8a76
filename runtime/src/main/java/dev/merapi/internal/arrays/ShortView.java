package dev.merapi.internal.arrays;

import dev.merapi.kernel.ShortArray;

/** The device array of shorts. */
public final class ShortView extends View<short[]> implements ShortArray {
  public ShortView(ArrayStorage storage) {
    super(storage);
  }

  private ShortView(ShortView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public short get(int index) {
    return ((short[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, short value) {
    Page page;
    do {
      page = page(index);
      ((short[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public ShortArray slice(int from, int to) {
    return new ShortView(this, from, to);
  }

  @Override
  short[] newArray() {
    return new short[length()];
  }
}
