package dev.merapi.internal.engine;

import dev.merapi.translator.ir.Kind;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.lwjgl.system.MemoryUtil;

/** Copies between native memory and data, which is a primitive array or a direct buffer. */
final class HostCopy {
  private HostCopy() {}

  /** Copies {@code count} elements of the data, from index {@code from}, to an address. */
  static void toNative(Object data, int from, int count, Kind kind, long address) {
    if (BufferCopy.IS_NEEDED && BufferCopy.copy(true, data, from, count, address)) {
      return;
    }
    if (data instanceof float[] floats) {
      MemoryUtil.memCopy(floats, address, from, count);
    } else if (data instanceof int[] ints) {
      MemoryUtil.memCopy(ints, address, from, count);
    } else if (data instanceof double[] doubles) {
      MemoryUtil.memCopy(doubles, address, from, count);
    } else if (data instanceof long[] longs) {
      MemoryUtil.memCopy(longs, address, from, count);
    } else if (data instanceof byte[] bytes) {
      MemoryUtil.memCopy(bytes, address, from, count);
    } else if (data instanceof short[] shorts) {
      MemoryUtil.memCopy(shorts, address, from, count);
    } else if (data instanceof char[] chars) {
      MemoryUtil.memCopy(chars, address, from, count);
    } else if (data instanceof boolean[] booleans) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.memPutByte(address + i, (byte) (booleans[from + i] ? 1 : 0));
      }
    } else {
      // A buffer's own copy turns a mapped file that was cut short into an error, not a crash.
      int bytes = count * kind.bytes();
      MemoryUtil.memByteBuffer(address, bytes).put(window((Buffer) data, from, kind, bytes));
    }
  }

  /** Copies {@code count} elements from an address into the data, at index {@code from}. */
  static void fromNative(Object data, int from, int count, Kind kind, long address) {
    if (BufferCopy.IS_NEEDED && BufferCopy.copy(false, data, from, count, address)) {
      return;
    }
    if (data instanceof float[] floats) {
      MemoryUtil.memCopy(address, floats, from, count);
    } else if (data instanceof int[] ints) {
      MemoryUtil.memCopy(address, ints, from, count);
    } else if (data instanceof double[] doubles) {
      MemoryUtil.memCopy(address, doubles, from, count);
    } else if (data instanceof long[] longs) {
      MemoryUtil.memCopy(address, longs, from, count);
    } else if (data instanceof byte[] bytes) {
      MemoryUtil.memCopy(address, bytes, from, count);
    } else if (data instanceof short[] shorts) {
      MemoryUtil.memCopy(address, shorts, from, count);
    } else if (data instanceof char[] chars) {
      MemoryUtil.memCopy(address, chars, from, count);
    } else if (data instanceof boolean[] booleans) {
      for (int i = 0; i < count; i++) {
        booleans[from + i] = MemoryUtil.memGetByte(address + i) != 0;
      }
    } else {
      int bytes = count * kind.bytes();
      window((Buffer) data, from, kind, bytes).put(MemoryUtil.memByteBuffer(address, bytes));
    }
  }

  /** Elements are counted from the buffer's position. */
  private static ByteBuffer window(Buffer buffer, int from, Kind kind, int bytes) {
    return MemoryUtil.memByteBuffer(
        MemoryUtil.memAddress(buffer) + (long) from * kind.bytes(), bytes);
  }
}
