package dev.merapi.internal.engine;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/**
 * Copies between arrays and native memory in an application whose own LWJGL is too old to. Unlike
 * LWJGL's copies, these allocate.
 */
final class BufferCopy {
  static final boolean IS_NEEDED = !lwjglCopiesArrays();

  private BufferCopy() {}

  /** Copies elements to or from an address, or returns false if they are in no array of numbers. */
  static boolean copy(boolean toNative, Object data, int from, int count, long address) {
    Buffer moved = null;
    if (data instanceof float[] array) {
      FloatBuffer memory = MemoryUtil.memFloatBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof int[] array) {
      IntBuffer memory = MemoryUtil.memIntBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof double[] array) {
      DoubleBuffer memory = MemoryUtil.memDoubleBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof long[] array) {
      LongBuffer memory = MemoryUtil.memLongBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof byte[] array) {
      ByteBuffer memory = MemoryUtil.memByteBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof short[] array) {
      ShortBuffer memory = MemoryUtil.memShortBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    } else if (data instanceof char[] array) {
      CharBuffer memory = MemoryUtil.memCharBuffer(address, count);
      moved = toNative ? memory.put(array, from, count) : memory.get(array, from, count);
    }
    return moved != null;
  }

  /** Tries the kind of array that LWJGL learnt last. */
  private static boolean lwjglCopiesArrays() {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      MemoryUtil.memCopy(new char[1], stack.nmalloc(Character.BYTES), 0, 1);
      return true;
    } catch (NoSuchMethodError absent) {
      return false;
    }
  }
}
