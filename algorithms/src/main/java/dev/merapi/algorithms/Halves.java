package dev.merapi.algorithms;

import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Packed;

/** A device array of halves, or a plain array of their bits, read and written as floats. */
interface Halves extends Elements<Float> {
  static boolean areIn(Object array) {
    return array instanceof HalfArray || array instanceof short[];
  }

  static Halves of(Object array) {
    return array instanceof short[] bits ? new Plain(bits) : new OnDevice((HalfArray) array);
  }

  void set(int index, float value);

  /** Returns the bits of the eight halves from this one on. */
  Int4 run(int index);

  record Plain(short[] bits) implements Halves {
    @Override
    public Float get(int index) {
      return Half.toFloat(bits[index]);
    }

    @Override
    public void set(int index, float value) {
      bits[index] = Half.fromFloat(value);
    }

    @Override
    public Int4 run(int index) {
      return Packed.load(bits, index);
    }
  }

  record OnDevice(HalfArray array) implements Halves {
    @Override
    public Float get(int index) {
      return array.get(index);
    }

    @Override
    public void set(int index, float value) {
      array.set(index, value);
    }

    @Override
    public Int4 run(int index) {
      return Packed.load(array, index);
    }
  }
}
