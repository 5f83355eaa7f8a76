package dev.merapi.internal.arrays;

import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;

/** The device array of halves. */
public final class HalfView extends View<float[]> implements HalfArray {
  public HalfView(ArrayStorage storage) {
    super(storage);
  }

  private HalfView(HalfView whole, int from, int to) {
    super(whole, from, to);
  }

  @Override
  public float get(int index) {
    return Half.toFloat(((short[]) page(index).data)[slot(index)]);
  }

  @Override
  public void set(int index, float value) {
    Page page;
    do {
      page = page(index);
      ((short[]) page.data)[slot(index)] = Half.fromFloat(value);
    } while (!commit(page, index));
  }

  @Override
  public HalfArray slice(int from, int to) {
    return new HalfView(this, from, to);
  }

  @Override
  float[] newArray() {
    return new float[length()];
  }

  @Override
  void copyElements(boolean upward, float[] array) {
    short[] halves = new short[Math.min(array.length, CONVERSION_STEP)];
    for (int done = 0; done < array.length; ) {
      int count = Math.min(halves.length, array.length - done);
      for (int i = 0; upward && i < count; i++) {
        halves[i] = Half.fromFloat(array[done + i]);
      }
      storage.copy(upward, halves, count, offset + done);
      for (int i = 0; !upward && i < count; i++) {
        array[done + i] = Half.toFloat(halves[i]);
      }
      done += count;
    }
  }
}
