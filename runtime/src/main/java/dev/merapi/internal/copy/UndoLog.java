package dev.merapi.internal.copy;

import dev.merapi.translator.interpreter.HeapArrays;
import java.util.Arrays;
import java.util.BitSet;

/** What the elements of a Java array held before the host first stored to them. */
public final class UndoLog {
  private final BitSet remembered = new BitSet();
  private int[] indices = new int[2];
  private long[] values = new long[2];
  private int count;

  public void remember(Object array, int index) {
    if (remembered.get(index)) {
      return;
    }
    if (count == indices.length) {
      indices = Arrays.copyOf(indices, 2 * count);
      values = Arrays.copyOf(values, 2 * count);
    }
    remembered.set(index);
    indices[count] = index;
    values[count++] = HeapArrays.load(array, index);
  }

  public void restore(Object array) {
    for (int i = 0; i < count; i++) {
      HeapArrays.store(array, indices[i], values[i]);
    }
  }
}
