package dev.merapi.internal.residency;

import dev.merapi.internal.copy.Baseline;
import dev.merapi.internal.copy.BaselineArena;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.copy.JoinedRows;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Kind;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Short Java arrays that a launch has reached through one {@link RowTable} and in no other way.
 * They travel as one array, which spares each a resident and a copy of its own. Once the launch
 * reaches any of them again, they are {@link #split} into ordinary residents.
 *
 * <p>Unless the kernel surely stores all of every row, the joined array keeps what was uploaded,
 * and is the rows' {@link dev.merapi.internal.copy.Baseline}.
 */
final class ShortRows extends Resident {
  private static final int MOST_ROW_BYTES = 1024;
  private static final int MOST_BYTES = 256 << 20;

  /** By their index in the table; null for a row that is not among them. */
  private final @Nullable Object[] arrays;

  /** Where each begins in the joined array. */
  private final int[] starts;

  /** The table's residents, which {@link #split} fills in. */
  private final @Nullable Resident[] rows;

  private int joinedLength;
  private @Nullable PlainResident joined;
  private int longestLength;
  private boolean isWritten;
  private boolean isFilled;
  private boolean isSplit;

  ShortRows(Kind kind, @Nullable Resident[] rows) {
    super(kind, rows.length);
    this.rows = rows;
    arrays = new Object[rows.length];
    starts = new int[rows.length];
  }

  /** Whether a row may join, provided that it is new to the launch. */
  boolean accepts(Object row) {
    return !isSplit
        && row.getClass().isArray()
        && Operands.kind(row) == kind
        && Array.getLength(row) <= MOST_ROW_BYTES / kind.bytes()
        && joinedLength * kind.bytes() < MOST_BYTES;
  }

  void add(int index, Object row) {
    arrays[index] = row;
    starts[index] = joinedLength;
    longestLength = Math.max(longestLength, Array.getLength(row));
    long bytes = Math.max(Array.getLength(row) * kind.bytes(), 1);
    joinedLength += (int) Memory.align(bytes, Operands.ALIGNMENT) / kind.bytes();
  }

  /** Brings the rows to the device; see {@link RowTable#prepare}. */
  void prepare(boolean writes, long filledLength, Placement placement) {
    if (isSplit || joinedLength == 0) {
      return;
    }
    if (joined == null) {
      joined = new PlainResident(kind, joinedLength, Allocation.ZEROED);
      copy(joined.export(), true);
    }
    placement.bring(joined, 0, joinedLength, writes ? Coverage.PARTIAL : Coverage.NONE);
    isWritten |= writes;
    isFilled |= writes && longestLength <= filledLength;
  }

  /** The address of a prepared row, or zero for one that is not among them. */
  long addressOfRow(int index) {
    return joined == null || arrays[index] == null ? 0 : joined.addressOf(starts[index]);
  }

  /** Gives each row a resident, which takes over its part of the device's copy. */
  void split(ResidentTable residents) {
    isSplit = true;
    for (int index = 0; index < arrays.length; index++) {
      Object array = arrays[index];
      if (array != null) {
        PlainResident row = new PlainResident(array);
        row.usedIn = usedIn;
        row.writtenIn = writtenIn;
        row.atomics = atomics;
        if (joined != null) {
          row.placeIn(joined.memory(), joined.offsetOf(starts[index]));
          row.validateAll();
          row.soil(0, isWritten ? row.length : 0);
          if (isWritten && !isFilled) {
            Baseline baseline = baseline(joined.array(), index, residents.baselines);
            row.adoptBaseline(residents.baselines, baseline);
          }
        }
        rows[index] = row;
        residents.register(array, row);
      }
    }
  }

  private Baseline baseline(Object uploaded, int index, BaselineArena arena) {
    Object row = Objects.requireNonNull(arrays[index]);
    Baseline baseline = arena.take(row, kind, 0, Array.getLength(row));
    HostCopy.toNative(uploaded, starts[index], baseline.end(), kind, baseline.copy());
    return baseline;
  }

  /** Starts fetching what the device wrote, after every command has ended. */
  void download(Transfers transfers) {
    if (joined != null && isWritten && !isSplit) {
      Object whole = joined.array();
      joined.download(
          isFilled ? whole : new JoinedRows(whole, kind, arrays, starts, atomics), transfers);
    }
  }

  /** Brings the Java arrays up to date, once the download has finished. */
  void deliver() {
    if (joined != null && isFilled && !isSplit) {
      copy(joined.array(), false);
    }
  }

  private void copy(Object whole, boolean toWhole) {
    for (int index = 0; index < arrays.length; index++) {
      Object row = arrays[index];
      if (row != null && toWhole) {
        System.arraycopy(row, 0, whole, starts[index], Array.getLength(row));
      } else if (row != null) {
        System.arraycopy(whole, starts[index], row, 0, Array.getLength(row));
      }
    }
  }

  @Override
  void release() {
    if (joined != null) {
      joined.release();
    }
  }
}
