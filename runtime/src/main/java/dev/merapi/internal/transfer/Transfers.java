package dev.merapi.internal.transfer;

import dev.merapi.internal.copy.CopyJob;
import dev.merapi.internal.copy.CopyLog;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.device.Memory;
import dev.merapi.translator.ir.type.Kind;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;

/**
 * Copies between data on the host and a device's memory, each by the quickest route: in place where
 * the memory is mapped, and otherwise packed into a {@link StagingRing}'s slots.
 *
 * <p>Copies are complete, and in no particular order, only after {@link #finish}. No unfinished
 * command may write what they read, or use what they write.
 */
public final class Transfers {
  /** Each word read from uncached memory is a round trip over the bus. */
  private static final int MOST_UNCACHED_READ_BYTES = 64;

  private static final long MOST_SOLO_BYTES = 1 << 20;

  /** Reported at each {@link #finish}. */
  public final CopyLog log = new CopyLog();

  private final StagingRing conveyor;
  private @Nullable StagingSlot slot;
  private long slotBytes;
  private long slotUsed;
  private long round;
  private long soloBytes;

  // The last copy command, held back in case the next one continues it.
  private @Nullable Memory runMemory;
  private boolean isRunUpward;
  private long runOffset;
  private long runStagingOffset;
  private long runBytes;

  public Transfers(StagingRing conveyor) {
    this.conveyor = conveyor;
  }

  /** Whether a download of this size from this memory needs no help from the device. */
  public static boolean isReadableInPlace(Memory memory, long bytes) {
    return memory.isCached() || (memory.isMapped() && bytes <= MOST_UNCACHED_READ_BYTES);
  }

  /**
   * Copies {@code count} elements of {@link dev.merapi.internal.copy.HostCopy data} to an offset in
   * bytes.
   */
  public void upload(Object data, int from, int count, Kind kind, Memory memory, long offset) {
    if (!memory.isMapped()) {
      stage(true, data, from, count, kind, memory, offset);
    } else if (copiesAtOnce((long) count * kind.bytes())) {
      HostCopy.toNative(data, from, count, kind, memory.hostAddress() + offset);
    } else {
      openSlot().in.add(data, from, count, kind, memory.hostAddress() + offset);
    }
  }

  /**
   * Copies {@code count} elements from an offset in bytes to {@link
   * dev.merapi.internal.copy.HostCopy data}.
   */
  public void download(Object data, int from, int count, Kind kind, Memory memory, long offset) {
    long bytes = (long) count * kind.bytes();
    if (!isReadableInPlace(memory, bytes)) {
      stage(false, data, from, count, kind, memory, offset);
    } else if (copiesAtOnce(bytes)) {
      HostCopy.fromNative(data, from, count, kind, memory.hostAddress() + offset);
    } else {
      openSlot().out.add(data, from, count, kind, memory.hostAddress() + offset);
    }
  }

  /** A short copy is not worth sharing among threads, unless it is one of many, as rows are. */
  private boolean copiesAtOnce(long bytes) {
    if (bytes > CopyJob.SOLO_BYTES || soloBytes >= MOST_SOLO_BYTES) {
      return false;
    }
    soloBytes += bytes;
    return true;
  }

  /** Lets the next upload join the last one, if no more than this much padding lies between. */
  public void skipPadding(Memory memory, long offset, long bytes) {
    if (memory == runMemory && offset == runOffset + runBytes && slotUsed + bytes <= slotBytes) {
      runBytes += bytes;
      slotUsed += bytes;
    }
  }

  /** Sets all of some memory to zero. */
  public void zero(Memory memory) {
    if (memory.isMapped()) {
      MemoryUtil.memSet(memory.hostAddress(), 0, memory.size());
    } else {
      openSlot().transfers.fill(memory, 0, memory.size(), 0);
    }
  }

  private void stage(
      boolean upward, Object data, int from, int count, Kind kind, Memory memory, long offset) {
    int size = kind.bytes();
    int done = 0;
    while (done < count) {
      long start = Memory.align(slotUsed, size);
      if (slot == null || start + size > slotBytes) {
        send();
        slotBytes = conveyor.loadBytes();
        slot = conveyor.take(slotBytes);
        start = 0;
      }
      int part = (int) Math.min(count - done, (slotBytes - start) / size);
      long address = slot.staging().hostAddress() + start;
      (upward ? slot.in : slot.out).add(data, from + done, part, kind, address);
      extendRun(upward, memory, offset + (long) done * size, start, (long) part * size);
      slotUsed = start + (long) part * size;
      done += part;
    }
  }

  private void extendRun(
      boolean upward, Memory memory, long offset, long stagingOffset, long bytes) {
    if (memory != runMemory
        || upward != isRunUpward
        || offset != runOffset + runBytes
        || stagingOffset != runStagingOffset + runBytes) {
      endRun();
      runMemory = memory;
      isRunUpward = upward;
      runOffset = offset;
      runStagingOffset = stagingOffset;
    }
    runBytes += bytes;
  }

  private void endRun() {
    if (runMemory != null && slot != null) {
      if (isRunUpward) {
        slot.transfers.copy(slot.staging(), runStagingOffset, runMemory, runOffset, runBytes);
      } else {
        slot.transfers.copy(runMemory, runOffset, slot.staging(), runStagingOffset, runBytes);
      }
    }
    runMemory = null;
    runBytes = 0;
  }

  private StagingSlot openSlot() {
    if (slot == null) {
      slot = conveyor.take(0);
    }
    return slot;
  }

  private void send() {
    if (slot != null) {
      endRun();
      conveyor.send(null);
      forgetSlot();
    }
  }

  private void forgetSlot() {
    slot = null;
    slotBytes = 0;
    slotUsed = 0;
  }

  /** A number that changes when the copies made so far have finished. */
  public long round() {
    return round;
  }

  /** Waits for every copy. */
  public void finish() {
    send();
    conveyor.finish();
    round++;
    soloBytes = 0;
    log.report();
  }

  /** Gives up the copies that are not finished, after a failure. */
  public void abandon() {
    forgetSlot();
    endRun();
    conveyor.abandon();
    soloBytes = 0;
    log.clear();
  }
}
