package dev.merapi.internal.arrays;

import dev.merapi.kernel.IntArray;

/** The device array of ints. */
public final class IntView extends View<int[]> implements IntArray {
  public IntView(ArrayStorage storage) {
    super(storage);
  }

  private IntView(IntView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public int get(int index) {
    return ((int[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, int value) {
    Page page;
    do {
      page = page(index);
      ((int[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public IntArray slice(int from, int to) {
    return new IntView(this, from, to);
  }

  @Override
  int[] newArray() {
    return new int[length()];
  }
}
