package dev.merapi.internal.arrays;

import dev.merapi.kernel.DoubleArray;

/** The device array of doubles. */
public final class DoubleView extends View<double[]> implements DoubleArray {
  public DoubleView(ArrayStorage storage) {
    super(storage);
  }

  private DoubleView(DoubleView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public double get(int index) {
    return ((double[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, double value) {
    Page page;
    do {
      page = page(index);
      ((double[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public DoubleArray slice(int from, int to) {
    return new DoubleView(this, from, to);
  }

  @Override
  double[] newArray() {
    return new double[length()];
  }
}
