package dev.merapi.internal.residency;

import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.copy.Baseline;
import dev.merapi.internal.copy.BaselineArena;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.copy.UndoLog;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Kind;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Java array or a temporary, and how much of it is on the device.
 *
 * <p>The device's copy is right within the <i>valid</i> range, and newer than the host's within the
 * <i>dirty</i> range inside that. The Java array itself changes only when the launch succeeds, or
 * through host stores that can be undone.
 *
 * <p>Other threads may be storing to the elements that the kernel leaves alone, so those must not
 * be copied back. As long as the kernel surely stores every dirty element, all are copied. From the
 * first write that would end that, every valid element is either surely stored or has a {@link
 * dev.merapi.internal.copy.Baseline}.
 */
public final class PlainResident extends Resident {
  /** The host's copy. A temporary has none, and is all zeros there, until the host needs one. */
  private @Nullable Object array;

  final Allocation allocation;

  /** Whether the caller can see the Java array, so that it must be right at the end. */
  private boolean isVisible;

  /** Whether the array is older than the launch, so that other threads may have it. */
  private boolean mayBeShared;

  /** Null until uploads have to keep baselines. */
  private @Nullable BaselineArena arena;

  private List<Baseline> baselines = List.of();
  private long uploadRound = -1;
  private boolean isPinned;
  private boolean ownsMemory;
  private @Nullable Memory readback;
  private @Nullable UndoLog undoLog;
  private int validFrom;
  private int validTo;
  private int dirtyFrom;
  private int dirtyTo;

  /** A Java array of the caller's. */
  PlainResident(Object array) {
    this(Operands.kind(array), Array.getLength(array), Allocation.ZEROED);
    this.array = array;
    mayBeShared = true;
    isVisible = true;
  }

  /** A temporary. */
  PlainResident(Kind kind, int length, Allocation allocation) {
    super(kind, length);
    this.allocation = allocation;
  }

  /** The object by which the launch knows this array. */
  Object identity() {
    return isVisible ? array() : this;
  }

  public boolean mayBeShared() {
    return mayBeShared;
  }

  public boolean hasArray() {
    return array != null;
  }

  public Object array() {
    if (array == null) {
      array = HeapArrays.allocate(kind, length);
    }
    return array;
  }

  /** Makes a temporary into a Java array that outlives the launch. */
  Object export() {
    isVisible = true;
    return array();
  }

  /** Keeps a temporary to the end of the launch, because something else refers to it. */
  void pin() {
    isPinned = true;
  }

  boolean mayBeDropped() {
    return !isVisible && !isPinned;
  }

  void place(Memory own) {
    memory = own;
    ownsMemory = true;
  }

  void placeIn(Memory shared, long start) {
    memory = shared;
    offset = start;
  }

  public boolean isValid(int index) {
    return validFrom <= index && index < validTo;
  }

  boolean isValid(int from, int to) {
    return from >= to || (validFrom <= from && to <= validTo);
  }

  /** Whether none of it is on the device yet. */
  boolean isBlank() {
    return validFrom == validTo;
  }

  public boolean isDirty(int index) {
    return dirtyFrom <= index && index < dirtyTo;
  }

  /** Declares all of a temporary right on the device. */
  void validateAll() {
    validFrom = 0;
    validTo = length;
  }

  /** Extends the valid range over [from, to), uploading that part too unless it is overwritten. */
  void validate(int from, int to, boolean overwritten, Transfers transfers) {
    if (isValid(from, to)) {
      return;
    }
    if (isBlank()) {
      validFrom = from;
      validTo = from;
    }
    if (from < validFrom) {
      upload(overwritten ? to : from, validFrom, transfers);
      validFrom = from;
    }
    if (to > validTo) {
      upload(validTo, overwritten ? from : to, transfers);
      validTo = to;
    }
  }

  private void upload(int from, int to, Transfers transfers) {
    if (from < to) {
      transfers.log.add(array(), true, (long) (to - from) * kind.bytes());
      if (arena == null) {
        transfers.upload(array(), from, to - from, kind, memory(), offsetOf(from));
      }
      for (int next = from; arena != null && next < to; ) {
        Baseline baseline = arena.take(array(), kind, next, to);
        baselines.add(baseline);
        transfers.upload(baseline, next, baseline.end() - next, kind, memory(), offsetOf(next));
        next = baseline.end();
      }
      skipPadding(to, transfers);
      uploadRound = transfers.round();
    }
  }

  /** Whether soiling a range would, with no baseline, dirty an element that may not be stored. */
  boolean wouldCopyBackTooMuch(int from, int to, Coverage coverage) {
    boolean leavesGap = dirtyFrom < dirtyTo && (to < dirtyFrom || from > dirtyTo);
    return mayBeShared
        && arena == null
        && coverage != Coverage.NONE
        && from < to
        && (from < dirtyFrom || to > dirtyTo)
        && (coverage == Coverage.PARTIAL || leavesGap);
  }

  /** Whether some elements are valid and not dirty. */
  boolean hasCleanElements() {
    return validTo - validFrom > dirtyTo - dirtyFrom;
  }

  /**
   * Makes every upload keep a baseline, and uploads the clean elements again to give them one. No
   * unfinished command may use those.
   */
  void keepBaselines(BaselineArena source, Transfers transfers) {
    arena = source;
    baselines = new ArrayList<>(1);
    if (uploadRound == transfers.round()) {
      transfers.finish();
    }
    boolean isClean = dirtyFrom == dirtyTo;
    upload(validFrom, isClean ? validTo : dirtyFrom, transfers);
    upload(isClean ? validTo : dirtyTo, validTo, transfers);
  }

  /** Takes over a baseline for the whole array, which someone else uploaded. */
  void adoptBaseline(BaselineArena source, Baseline whole) {
    arena = source;
    baselines = List.of(whole);
  }

  private void skipPadding(int to, Transfers transfers) {
    if (to == length && !ownsMemory) {
      transfers.skipPadding(memory(), offsetOf(to), -bytes() & (Operands.ALIGNMENT - 1));
    }
  }

  /** Extends the dirty range over part of the valid one. */
  void soil(int from, int to) {
    if (from < to) {
      dirtyFrom = dirtyFrom == dirtyTo ? from : Math.min(dirtyFrom, from);
      dirtyTo = Math.max(dirtyTo, to);
    }
  }

  @Override
  public void change(int index, long bits, HostWrites hostWrites) {
    if (wouldCopyBackTooMuch(index, index + 1, Coverage.PARTIAL)) {
      // With the store made on both sides, the element stays clean.
      hostWrites.store(this, index, bits);
    } else {
      soil(index, index + 1);
    }
    super.change(index, bits, hostWrites);
  }

  /** Reads an element that is not dirty. */
  public long loadOnHost(int index) {
    return array == null ? 0 : HeapArrays.load(array, index);
  }

  /** Writes an element that is not dirty. Only {@link HostWrites} may, which can undo it. */
  void storeOnHost(int index, long bits) {
    if (isVisible) {
      if (undoLog == null) {
        undoLog = new UndoLog();
      }
      undoLog.remember(array(), index);
    }
    HeapArrays.store(array(), index, bits);
  }

  /** Lets the last batch copy a small result to host memory, which saves a submission. */
  void recordReadback(Recorder recorder, Allocator allocator) {
    long bytes = (long) (dirtyTo - dirtyFrom) * kind.bytes();
    if (isVisible
        && ownsMemory
        && bytes > 0
        && bytes <= Allocator.SMALL_BYTES
        && !Transfers.isReadableInPlace(memory(), bytes)) {
      readback = allocator.host(bytes);
      recorder.copy(memory(), offsetOf(dirtyFrom), readback, bytes);
    }
  }

  /** Starts bringing the Java array up to date, after every command has ended. */
  void download(Transfers transfers) {
    if (isVisible) {
      download(array(), transfers);
    }
  }

  /**
   * As {@link #download(Transfers)}, to some {@link dev.merapi.internal.copy.HostCopy data} in
   * place of the array.
   */
  void download(Object data, Transfers transfers) {
    if (dirtyFrom == dirtyTo) {
      return;
    }
    transfers.log.add(array(), false, (long) (dirtyTo - dirtyFrom) * kind.bytes());
    if (baselines.size() > 1) {
      baselines.sort(Comparator.comparingInt(Baseline::start));
    }
    int next = dirtyFrom;
    for (int i = 0; i < baselines.size(); i++) {
      Baseline baseline = baselines.get(i);
      next = download(data, next, baseline.start(), transfers);
      next = download(baseline.updatedBy(atomics), next, baseline.end(), transfers);
    }
    download(data, next, dirtyTo, transfers);
    skipPadding(dirtyTo, transfers);
  }

  /** Copies the dirty elements from one of them up to a limit, and returns the next one. */
  private int download(Object data, int from, int limit, Transfers transfers) {
    int count = Math.max(Math.min(limit, dirtyTo) - from, 0);
    if (count > 0 && readback != null) {
      long address = readback.hostAddress() + (long) (from - dirtyFrom) * kind.bytes();
      HostCopy.fromNative(data, from, count, kind, address);
    } else if (count > 0) {
      transfers.download(data, from, count, kind, memory(), offsetOf(from));
    }
    return from + count;
  }

  /** Whether the host has stored to an array that the caller can see. */
  boolean canUndo() {
    return undoLog != null;
  }

  /** Takes back the host's stores. */
  void undo() {
    if (undoLog != null) {
      undoLog.restore(array());
    }
  }

  @Override
  void release() {
    if (ownsMemory) {
      memory().free();
    }
    if (readback != null) {
      readback.free();
    }
  }
}
