package dev.merapi.internal.residency;

import dev.merapi.internal.device.Memory;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Abi;
import org.jspecify.annotations.Nullable;

/** An array of arrays, which shaders see as a table of addresses and lengths. */
public final class RowTable extends Resident {
  private static final int WORDS_PER_ROW = Abi.ROW_BYTES / Long.BYTES;

  /** Rows up to this size share allocations of about this size, and so their copy commands. */
  private static final long PACK_BYTES = 16L << 20;

  /** Null for a row that is null, or among the short rows. */
  private final @Nullable Resident[] rows;

  private final int[] offsets;
  private final int[] lengths;
  private final @Nullable ShortRows shortRows;
  private boolean hasHugeRow;
  private boolean isPreparedForWriting;

  RowTable(@Nullable Object[] table, ResidentTable residents) {
    super(Kind.I64, table.length);
    rows = new Resident[table.length];
    offsets = new int[table.length];
    lengths = new int[table.length];
    Kind rowKind = table.length > 0 && table[0] != null ? Operands.kind(table[0]) : Kind.REF;
    shortRows = rowKind == Kind.REF ? null : residents.add(new ShortRows(rowKind, rows));
    for (int i = 0; i < table.length; i++) {
      Object row = table[i];
      lengths[i] = Operands.length(row);
      if (row == null) {
        continue;
      }
      if (shortRows != null && shortRows.accepts(row) && residents.claim(row, shortRows)) {
        shortRows.add(i, row);
      } else {
        Resident resident = residents.of(row);
        if (resident instanceof PlainResident temporary) {
          temporary.pin();
        }
        rows[i] = resident;
        offsets[i] = Operands.offset(row);
        hasHugeRow |= resident.isHuge();
      }
    }
  }

  @Override
  boolean isHuge() {
    return hasHugeRow;
  }

  @Override
  public void use(boolean writes, long epoch) {
    if ((writes ? writtenIn : usedIn) == epoch) {
      return;
    }
    super.use(writes, epoch);
    if (shortRows != null) {
      shortRows.use(writes, epoch);
    }
    for (Resident row : rows) {
      if (row != null) {
        row.use(writes, epoch);
      }
    }
  }

  @Override
  void useAtomics(AtomicOperation operation) {
    if (operation.mixedWith(atomics) == atomics) {
      return;
    }
    super.useAtomics(operation);
    if (shortRows != null) {
      shortRows.useAtomics(operation);
    }
    for (Resident row : rows) {
      if (row != null) {
        row.useAtomics(operation);
      }
    }
  }

  /**
   * Brings the table and all of its rows to the device.
   *
   * @param filledLength rows that are no longer than this are stored whole, if it writes
   */
  void prepare(boolean writes, long filledLength, Placement placement) {
    if (memory != null && (isPreparedForWriting || !writes)) {
      return;
    }
    if (shortRows != null) {
      shortRows.prepare(writes, filledLength, placement);
    }
    for (int first = 0; first < rows.length; ) {
      first = pack(first, placement);
    }
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] instanceof PlainResident row) {
        Coverage written = lengths[i] <= filledLength ? Coverage.FULL : Coverage.PARTIAL;
        placement.bring(row, offsets[i], offsets[i] + lengths[i], writes ? written : Coverage.NONE);
      } else if (rows[i] instanceof RowTable table) {
        table.prepare(writes, 0, placement);
      }
    }
    if (memory == null) {
      upload(placement);
    }
    isPreparedForWriting = writes;
  }

  /** Places the rows from one on in a shared allocation, and returns the first that is left. */
  private int pack(int first, Placement placement) {
    long bytes = 0;
    int end = first;
    for (; end < rows.length && bytes < PACK_BYTES; end++) {
      if (rows[end] instanceof PlainResident row && needsPacking(row)) {
        bytes += packedBytes(row);
      }
    }
    if (bytes > 0) {
      Memory pack = placement.residents.own(placement.allocator.device(bytes));
      long start = 0;
      for (int i = first; i < end; i++) {
        if (rows[i] instanceof PlainResident row && needsPacking(row)) {
          row.placeIn(pack, start);
          start += packedBytes(row);
        }
      }
    }
    return end;
  }

  private static boolean needsPacking(PlainResident row) {
    return row.memory == null && row.hasArray() && row.bytes() <= PACK_BYTES;
  }

  private static long packedBytes(PlainResident row) {
    return Memory.align(Math.max(row.bytes(), 1), Operands.ALIGNMENT);
  }

  private void upload(Placement placement) {
    long[] words = new long[Math.multiplyExact(rows.length, WORDS_PER_ROW)];
    for (int i = 0; i < rows.length; i++) {
      Resident row = rows[i];
      if (row != null) {
        words[i * WORDS_PER_ROW] = row.addressOf(offsets[i]);
      } else if (shortRows != null) {
        words[i * WORDS_PER_ROW] = shortRows.addressOfRow(i);
      }
      words[i * WORDS_PER_ROW + Abi.ROW_LENGTH / Long.BYTES] = lengths[i];
    }
    memory = placement.allocator.device((long) words.length * Long.BYTES);
    placement.transfers.upload(words, 0, words.length, Kind.I64, memory, 0);
  }

  @Override
  void release() {
    if (memory != null) {
      memory.free();
    }
  }
}
