package dev.merapi.internal.copy;

import dev.merapi.translator.ir.type.Kind;
import org.lwjgl.system.MemoryUtil;

/**
 * Copies up to some megabytes between native memory and data: a primitive array or {@link
 * SelfCopyingData}.
 */
public final class HostCopy {
  private HostCopy() {}

  /** Copies {@code count} elements of the data, from index {@code from}, to an address. */
  public static void toNative(Object data, int from, int count, Kind kind, long address) {
    AddressWindow window = AddressWindow.at(address);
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
      ((SelfCopyingData) data).toNative(from, count, address);
    }
  }

  /** Copies {@code count} elements from an address into the data, at index {@code from}. */
  public static void fromNative(Object data, int from, int count, Kind kind, long address) {
    AddressWindow window = AddressWindow.at(address);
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
      ((SelfCopyingData) data).fromNative(from, count, address);
    }
  }
}
