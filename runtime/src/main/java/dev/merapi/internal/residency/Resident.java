package dev.merapi.internal.residency;

import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Abi;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array as one launch has it on the device.
 *
 * <p>A launch's time is divided into epochs, each of which ends when the host has waited for
 * everything so far. An array that was last used in the current epoch may be in use now.
 */
public abstract sealed class Resident permits PlainResident, DeviceResident, RowTable, ShortRows {
  /** The epoch in which a launch starts. */
  public static final long FIRST_EPOCH = 1;

  private static final int MOST_WINDOW_LENGTH = 1 << 16;

  public final Kind kind;
  public final int length;

  /** Null until a dispatch needs it. */
  @Nullable Memory memory;

  /** Where in the memory the first element is. */
  long offset;

  public long usedIn;
  public long writtenIn;

  /** How shaders have updated it atomically, or null. */
  public @Nullable AtomicOperation atomics;

  /** The elements that the host last read from the device. */
  private @Nullable Object window;

  private int windowStart;
  private int windowLength;

  Resident(Kind kind, int length) {
    this.kind = kind;
    this.length = length;
  }

  public long bytes() {
    return (long) length * kind.bytes();
  }

  /** Whether it is too long for shaders that compute offsets in 32 bits. */
  boolean isHuge() {
    return bytes() > Abi.MAX_ORDINARY_ARRAY_BYTES;
  }

  public final Memory memory() {
    return Objects.requireNonNull(memory);
  }

  /** Where in the memory an element is. */
  public final long offsetOf(long index) {
    return offset + index * kind.bytes();
  }

  public final long addressOf(long index) {
    return memory().deviceAddress() + offsetOf(index);
  }

  /** Notes that a command of this epoch uses the array. */
  public void use(boolean writes, long epoch) {
    usedIn = epoch;
    if (writes) {
      writtenIn = epoch;
      windowLength = 0;
    }
  }

  void useAtomics(AtomicOperation operation) {
    atomics = operation.mixedWith(atomics);
  }

  /** Reads an element from the device, and more of them the more often the host does. */
  public final long read(int index, Transfers transfers) {
    if (window == null || index < windowStart || index - windowStart >= windowLength) {
      boolean isNext = windowLength > 0 && index - windowStart < 2 * windowLength;
      int wanted = isNext ? Math.min(8 * windowLength, MOST_WINDOW_LENGTH) : 1;
      int count = Math.min(memory().isMapped() ? wanted : Math.max(wanted, 64), length - index);
      if (window == null || Array.getLength(window) < count) {
        window = HeapArrays.allocate(kind, count);
      }
      windowLength = 0;
      transfers.download(window, 0, count, kind, memory(), offsetOf(index));
      transfers.finish();
      windowStart = index;
      windowLength = count;
    }
    return HeapArrays.load(window, index - windowStart);
  }

  /** Notes that the host is about to change an element on the device. */
  public void change(int index, long bits, HostWrites hostWrites) {
    windowLength = 0;
  }

  /** Gives up what it holds, once no command uses it. */
  abstract void release();
}
