package dev.merapi.internal.copy;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;

/**
 * Buffers of every type over a stretch of the address space, mapped or not. Their absolute copies
 * are safe in any thread, and make no garbage on any version of Java or LWJGL.
 */
public record AddressWindow(
    long base,
    ByteBuffer bytes,
    ShortBuffer shorts,
    CharBuffer chars,
    IntBuffer ints,
    LongBuffer longs,
    FloatBuffer floats,
    DoubleBuffer doubles,
    List<LongBuffer> wordsByOffset) {
  private static final int STEP_BITS = 30;

  /** Windows overlap by this much, so that a copy of up to this size lies within one. */
  private static final int OVERLAP = 1 << 29;

  /** Threads may replace each other's entries, which only costs a new window. */
  private static final @Nullable AddressWindow[] RECENT = new AddressWindow[61];

  /** The window for a copy that starts at an address. */
  static AddressWindow at(long address) {
    long number = address >>> STEP_BITS;
    // LWJGL makes no buffer at the null address.
    long base = Math.max(number << STEP_BITS, Long.BYTES);
    int place = (int) (number % RECENT.length);
    AddressWindow window = RECENT[place];
    if (window == null || window.base != base) {
      ByteBuffer bytes = MemoryUtil.memByteBuffer(base, (1 << STEP_BITS) + OVERLAP);
      window =
          new AddressWindow(
              base,
              bytes,
              bytes.asShortBuffer(),
              bytes.asCharBuffer(),
              bytes.asIntBuffer(),
              bytes.asLongBuffer(),
              bytes.asFloatBuffer(),
              bytes.asDoubleBuffer(),
              wordsByOffset(bytes));
      RECENT[place] = window;
    }
    return window;
  }

  private static List<LongBuffer> wordsByOffset(ByteBuffer bytes) {
    LongBuffer[] views = new LongBuffer[Long.BYTES];
    for (int offset = 0; offset < views.length; offset++) {
      views[offset] =
          bytes.slice(offset, bytes.limit() - offset).order(bytes.order()).asLongBuffer();
    }
    return List.of(views);
  }

  /** Copies words from an address, which need not be aligned. */
  void getWords(long address, long[] words, int count) {
    wordsByOffset
        .get((int) address & (Long.BYTES - 1))
        .get(index(address, Long.BYTES), words, 0, count);
  }

  /** The index of the element of this size that lies at an address, which is aligned for it. */
  int index(long address, int elementBytes) {
    return (int) (address - base) / elementBytes;
  }
}
