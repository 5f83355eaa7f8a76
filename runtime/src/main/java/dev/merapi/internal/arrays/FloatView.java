package dev.merapi.internal.arrays;

import dev.merapi.kernel.FloatArray;

/** The device array of floats. */
public final class FloatView extends View<float[]> implements FloatArray {
  public FloatView(ArrayStorage storage) {
    super(storage);
  }

  private FloatView(FloatView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public float get(int index) {
    return ((float[]) page(index).data)[slot(index)];
  }

  @Override
  public void set(int index, float value) {
    Page page;
    do {
      page = page(index);
      ((float[]) page.data)[slot(index)] = value;
    } while (!commit(page, index));
  }

  @Override
  public FloatArray slice(int from, int to) {
    return new FloatView(this, from, to);
  }

  @Override
  float[] newArray() {
    return new float[length()];
  }
}
