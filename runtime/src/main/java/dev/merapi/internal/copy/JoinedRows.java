package dev.merapi.internal.copy;

import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows that went up joined into one array, which is thus their {@link Baseline}. Copying back
 * stores the elements that differ from it straight to the rows.
 */
public final class JoinedRows implements SelfCopyingData {
  private final Object uploaded;
  private final Kind kind;
  private final Object[] rows;

  /** Where each row begins in the joined array, in rising order. */
  private final int[] starts;

  private final @Nullable AtomicOperation atomics;
  private int rowCount;

  /** Takes the rows that are not null, each with its start. */
  public JoinedRows(
      Object uploaded,
      Kind kind,
      @Nullable Object[] allRows,
      int[] allStarts,
      @Nullable AtomicOperation atomics) {
    this.atomics = atomics;
    this.uploaded = uploaded;
    this.kind = kind;
    rows = new Object[allRows.length];
    starts = new int[allRows.length];
    for (int i = 0; i < allRows.length; i++) {
      Object row = allRows[i];
      if (row != null) {
        rows[rowCount] = row;
        starts[rowCount++] = allStarts[i];
      }
    }
  }

  @Override
  public void toNative(int from, int count, long address) {
    HostCopy.toNative(uploaded, from, count, kind, address);
  }

  @Override
  public void fromNative(int from, int count, long address) {
    BaselineArena scratch = new BaselineArena();
    try {
      for (int next = from; next < from + count; ) {
        Baseline before = scratch.take(uploaded, kind, next, from + count);
        toNative(next, before.end() - next, before.copy());
        storeChanges(before, address + (long) (next - from) * kind.bytes());
        next = before.end();
      }
    } finally {
      scratch.clear();
    }
  }

  private void storeChanges(Baseline before, long after) {
    int found = Arrays.binarySearch(starts, 0, rowCount, before.start());
    for (int i = found >= 0 ? found : -found - 2; i < rowCount && starts[i] < before.end(); i++) {
      int from = Math.max(starts[i], before.start());
      int to = Math.min(starts[i] + Array.getLength(rows[i]), before.end());
      long offset = (long) (from - before.start()) * kind.bytes();
      new Baseline(rows[i], kind, from - starts[i], to - starts[i], before.copy() + offset)
          .updatedBy(atomics)
          .fromNative(from - starts[i], to - from, after + offset);
    }
  }
}
