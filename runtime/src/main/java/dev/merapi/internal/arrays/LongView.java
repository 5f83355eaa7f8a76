package dev.merapi.internal.arrays;

import dev.merapi.kernel.LongArray;

/** The device array of longs. */
public final class LongView extends View<long[]> implements LongArray {
  public LongView(ArrayStorage storage) {
    super(storage);
  }

  private LongView(LongView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public long get(int index) {
    return ((long[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, long value) {
    Page page;
    do {
      page = page(index);
      ((long[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public LongArray slice(int from, int to) {
    return new LongView(this, from, to);
  }

  @Override
  long[] newArray() {
    return new long[length()];
  }
}
