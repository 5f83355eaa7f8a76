package dev.merapi.random;

import dev.merapi.Gpu;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Array;
import java.util.IdentityHashMap;

/** Runs a program with its main arrays as slices, at any alignment, of larger device arrays. */
final class Slices {
  private static final int MARGIN = 8;

  private Slices() {}

  /** Gives the kernel's result, and copies the slices back unless it throws. */
  static Object run(Object[] arguments, long seed, Comparison.Runner launch)
      throws ReflectiveOperationException {
    Dice dice = new Dice(seed);
    Object[] sliced = arguments.clone();
    IdentityHashMap<Object, Placed<?>> placed = new IdentityHashMap<>();
    try {
      for (int i = Inputs.FIRST_ARRAY; i < Inputs.FIRST_ARRAY + Inputs.MAIN_ARRAYS; i++) {
        int offset = dice.oneIn(2) ? 4 : dice.below(MARGIN);
        sliced[i] = placed.computeIfAbsent(arguments[i], array -> place(array, offset)).slice();
      }
      Object result = launch.run(sliced);
      placed.values().forEach(Placed::copyBack);
      return result;
    } finally {
      placed.values().forEach(each -> each.whole.close());
    }
  }

  private static Placed<?> place(Object array, int offset) {
    int length = Array.getLength(array) + MARGIN;
    if (array instanceof float[] floats) {
      return new Placed<>(Gpu.floats(length), floats, offset);
    } else if (array instanceof double[] doubles) {
      return new Placed<>(Gpu.doubles(length), doubles, offset);
    } else if (array instanceof long[] longs) {
      return new Placed<>(Gpu.longs(length), longs, offset);
    }
    return new Placed<>(Gpu.ints(length), (int[]) array, offset);
  }

  private record Placed<A>(DeviceArray<A> whole, A array, int offset) {
    Placed {
      whole.slice(offset, offset + Array.getLength(array)).copyFrom(array);
    }

    DeviceArray<A> slice() {
      return whole.slice(offset, offset + Array.getLength(array));
    }

    void copyBack() {
      A all = whole.toArray();
      int length = Array.getLength(array);
      System.arraycopy(all, offset, array, 0, length);
      for (int i = 0; i < MARGIN; i++) {
        if (Array.getDouble(all, i < offset ? i : length + i) != 0) {
          throw new AssertionError("an element beside a slice was written");
        }
      }
    }
  }
}
