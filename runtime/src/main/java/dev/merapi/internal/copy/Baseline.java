package dev.merapi.internal.copy;

import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;

/**
 * A range of a Java array, with a copy of what it held when it was uploaded. Copying it back stores
 * only the elements that the device has changed since, and so leaves other threads' stores alone.
 *
 * <p>That is exact for a program with no data race: if the kernel stored the bits that an element
 * already had, no other thread touched that element, so the array still has them.
 *
 * @param copy the address of the copy of element {@code start}
 */
public record Baseline(Object array, Kind kind, int start, int end, long copy)
    implements SelfCopyingData {
  @Override
  public void toNative(int from, int count, long address) {
    // The array is read once, so that the two copies agree whatever other threads store.
    HostCopy.toNative(array, from, count, kind, copyOf(from));
    MemoryUtil.memCopy(copyOf(from), address, (long) count * kind.bytes());
  }

  @Override
  public void fromNative(int from, int count, long address) {
    ChangedElements.store(array, from, count, kind, copyOf(from), address);
  }

  /** This range as data to copy back to, for a kernel that used these atomics on it or none. */
  public SelfCopyingData updatedBy(@Nullable AtomicOperation atomics) {
    return atomics == null ? this : new AtomicUpdates(this, atomics);
  }

  /** Whether some elements of the array still have the bits that were uploaded. */
  boolean matchesArray(int from, int count) {
    BaselineArena scratch = new BaselineArena();
    try {
      long present = scratch.take(array, kind, from, from + count).copy;
      HostCopy.toNative(array, from, count, kind, present);
      int bytes = count * kind.bytes();
      return MemoryUtil.memByteBuffer(present, bytes)
          .equals(MemoryUtil.memByteBuffer(copyOf(from), bytes));
    } finally {
      scratch.clear();
    }
  }

  long copyOf(int index) {
    return copy + (long) (index - start) * kind.bytes();
  }
}
