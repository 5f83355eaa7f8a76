package dev.merapi.internal.engine;

import dev.merapi.translator.ir.Kind;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.lwjgl.system.MemoryUtil;

/**
 * Copies up to some megabytes between native memory and data: a primitive array or a direct buffer.
 */
final class HostCopy {
  private HostCopy() {}

  /** Copies {@code count} elements of the data, from index {@code from}, to an address. */
  static void toNative(Object data, int from, int count, Kind kind, long address) {
    Window window = Window.at(address);
    int index = window.index(address, kind.bytes());
    if (data instanceof float[] floats) {
      window.floats().put(index, floats, from, count);
    } else if (data instanceof int[] ints) {
      window.ints().put(index, ints, from, count);
    } else if (data instanceof double[] doubles) {
      window.doubles().put(index, doubles, from, count);
    } else if (data instanceof long[] longs) {
      window.longs().put(index, longs, from, count);
    } else if (data instanceof byte[] bytes) {
      window.bytes().put(index, bytes, from, count);
    } else if (data instanceof short[] shorts) {
      window.shorts().put(index, shorts, from, count);
    } else if (data instanceof char[] chars) {
      window.chars().put(index, chars, from, count);
    } else if (data instanceof boolean[] booleans) {
      for (int i = 0; i < count; i++) {
        MemoryUtil.memPutByte(address + i, (byte) (booleans[from + i] ? 1 : 0));
      }
    } else {
      // A buffer's own copy turns a mapped file that was cut short into an error, not a crash.
      int bytes = count * kind.bytes();
      MemoryUtil.memByteBuffer(address, bytes).put(part((Buffer) data, from, kind, bytes));
    }
  }

  /** Copies {@code count} elements from an address into the data, at index {@code from}. */
  static void fromNative(Object data, int from, int count, Kind kind, long address) {
    Window window = Window.at(address);
    int index = window.index(address, kind.bytes());
    if (data instanceof float[] floats) {
      window.floats().get(index, floats, from, count);
    } else if (data instanceof int[] ints) {
      window.ints().get(index, ints, from, count);
    } else if (data instanceof double[] doubles) {
      window.doubles().get(index, doubles, from, count);
    } else if (data instanceof long[] longs) {
      window.longs().get(index, longs, from, count);
    } else if (data instanceof byte[] bytes) {
      window.bytes().get(index, bytes, from, count);
    } else if (data instanceof short[] shorts) {
      window.shorts().get(index, shorts, from, count);
    } else if (data instanceof char[] chars) {
      window.chars().get(index, chars, from, count);
    } else if (data instanceof boolean[] booleans) {
      for (int i = 0; i < count; i++) {
        booleans[from + i] = MemoryUtil.memGetByte(address + i) != 0;
      }
    } else {
      int bytes = count * kind.bytes();
      part((Buffer) data, from, kind, bytes).put(MemoryUtil.memByteBuffer(address, bytes));
    }
  }

  /** Elements are counted from the buffer's position. */
  private static ByteBuffer part(Buffer buffer, int from, Kind kind, int bytes) {
    return MemoryUtil.memByteBuffer(
        MemoryUtil.memAddress(buffer) + (long) from * kind.bytes(), bytes);
  }
}
