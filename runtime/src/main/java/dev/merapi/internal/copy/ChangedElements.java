package dev.merapi.internal.copy;

import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Stores to a Java array the elements whose bits differ between two copies in native memory, and
 * writes no other byte of it.
 *
 * <p>A stretch of both copies is compared into flags, by a loop that the JIT vectorises. Where the
 * flags repeat, whole blocks of 64 elements are skipped or join a run, which is copied in bulk. Any
 * other block becomes a mask with a bit for each element.
 */
final class ChangedElements {
  private static final int BLOCK = Long.SIZE;

  /** Two stretches stay in the processor's first cache. */
  private static final int STRETCH_WORDS = 512;

  /** A block with more runs than this is quicker to store element by element. */
  private static final int MOST_RUNS = 3;

  /** And so is one with fewer changes than this. */
  private static final int FEWEST_IN_RUNS = 16;

  /** The JIT vectorises loops over arrays, but not those over buffers. */
  private static final ThreadLocal<long[][]> SCRATCH = new ThreadLocal<>();

  private ChangedElements() {}

  /** Compares {@code count} elements at two addresses, which stand for index {@code from}. */
  static void store(Object array, int from, int count, Kind kind, long before, long after) {
    int size = kind.bytes();
    int inBlocks = count & -BLOCK;
    if (inBlocks > 0) {
      storeBlocks(array, from, inBlocks, kind, before, after);
    }
    long offset = (long) inBlocks * size;
    long mask = compareSingly(before + offset, after + offset, size, count - inBlocks);
    storeSingly(array, from + inBlocks, mask, after + offset, size);
  }

  /** The top bit of each element in a word. */
  private static long topBits(int size) {
    return switch (size) {
      case 1 -> 0x8080808080808080L;
      case 2 -> 0x8000800080008000L;
      case 4 -> 0x8000000080000000L;
      default -> 0x8000000000000000L;
    };
  }

  private static long[][] scratch() {
    long[][] scratch = SCRATCH.get();
    if (scratch == null) {
      scratch = new long[2][STRETCH_WORDS];
      SCRATCH.set(scratch);
    }
    return scratch;
  }

  /** Fills some flags: words in which only the top bits of the elements that differ are set. */
  private static void compare(
      long before, long after, int words, int size, long[] flags, long[] news) {
    AddressWindow.at(before).getWords(before, flags, words);
    AddressWindow.at(after).getWords(after, news, words);
    long top = topBits(size);
    long rest = ~top;
    for (int i = 0; i < words; i++) {
      long difference = flags[i] ^ news[i];
      // Adding ones below each top bit carries into it unless the rest of its element is zero.
      flags[i] = (((difference & rest) + rest) | difference) & top;
    }
  }

  private static void storeBlocks(
      Object array, int from, int count, Kind kind, long before, long after) {
    int size = kind.bytes();
    int blockWords = BLOCK / Long.BYTES * size;
    long[][] scratch = scratch();
    long[] flags = scratch[0];
    int words = 0;
    int runFrom = 0;
    int runTo = 0;
    for (int block = 0, word = 0; block < count; block += BLOCK, word += blockWords) {
      if (word == words) {
        word = 0;
        words = Math.min((count - block) / BLOCK * blockWords, STRETCH_WORDS);
        long offset = (long) block * size;
        compare(before + offset, after + offset, words, size, flags, scratch[1]);
      }
      long mask = mask(flags, word, size);
      int first = block;
      if (mask == 0 || mask == -1) {
        int equalWords = Arrays.mismatch(flags, word, words, flags, word + 1, words) + 1;
        int repeats = equalWords / blockWords - 1;
        block += repeats * BLOCK;
        word += repeats * blockWords;
      }
      if (Long.bitCount(mask) < FEWEST_IN_RUNS || Long.bitCount(mask & ~(mask << 1)) > MOST_RUNS) {
        storeSingly(array, from + block, mask, after + (long) block * size, size);
        continue;
      }
      while (mask != 0) {
        int start = first + Long.numberOfTrailingZeros(mask);
        if (start != runTo) {
          storeRun(array, from, runFrom, runTo, kind, after);
          runFrom = start;
        }
        // The carry clears the lowest run of ones, and sets the bit after it.
        long carried = mask + Long.lowestOneBit(mask);
        runTo = block + Long.numberOfTrailingZeros(carried);
        mask &= carried;
      }
    }
    storeRun(array, from, runFrom, runTo, kind, after);
  }

  /** Passes on the size as a constant, so that the JIT makes a loop for each. */
  private static long mask(long[] flags, int word, int size) {
    return switch (size) {
      case 1 -> gather(flags, word, 1, 0x0002040810204081L);
      case 2 -> gather(flags, word, 2, 0x0000200040008001L);
      case 4 -> gather(flags, word, 4, 0x0000000080000001L);
      default -> gather(flags, word, 8, 1);
    };
  }

  /**
   * The mask of the block whose flags start at a word.
   *
   * @param gatherer multiplying by it moves a word's flags side by side to its top
   */
  private static long gather(long[] flags, int word, int size, long gatherer) {
    int perWord = Long.BYTES / size;
    long mask = 0;
    for (int i = BLOCK / perWord - 1; i >= 0; i--) {
      mask = (mask << perWord) | ((flags[word + i] * gatherer) >>> (Long.SIZE - perWord));
    }
    return mask;
  }

  private static long compareSingly(long before, long after, int size, int count) {
    AddressWindow olds = AddressWindow.at(before);
    AddressWindow news = AddressWindow.at(after);
    int oldAt = olds.index(before, 1);
    int newAt = news.index(after, 1);
    long mask = 0;
    for (int i = 0; i < count; i++) {
      long old = load(olds.bytes(), oldAt + i * size, size);
      mask |= (old != load(news.bytes(), newAt + i * size, size) ? 1L : 0L) << i;
    }
    return mask;
  }

  /** The commonest arrays have loops of their own, which spare a type test for each element. */
  private static void storeSingly(Object array, int index, long mask, long after, int size) {
    if (mask == 0) {
      return;
    }
    AddressWindow window = AddressWindow.at(after);
    ByteBuffer news = window.bytes();
    int newAt = window.index(after, 1);
    if (array instanceof float[] floats) {
      for (long left = mask; left != 0; left &= left - 1) {
        int i = Long.numberOfTrailingZeros(left);
        floats[index + i] = news.getFloat(newAt + i * Float.BYTES);
      }
    } else if (array instanceof int[] ints) {
      for (long left = mask; left != 0; left &= left - 1) {
        int i = Long.numberOfTrailingZeros(left);
        ints[index + i] = news.getInt(newAt + i * Integer.BYTES);
      }
    } else {
      for (long left = mask; left != 0; left &= left - 1) {
        int i = Long.numberOfTrailingZeros(left);
        HeapArrays.store(array, index + i, load(news, newAt + i * size, size));
      }
    }
  }

  private static void storeRun(Object array, int base, int from, int to, Kind kind, long after) {
    if (from < to) {
      HostCopy.fromNative(array, base + from, to - from, kind, after + (long) from * kind.bytes());
    }
  }

  static long load(ByteBuffer bytes, int at, int size) {
    return switch (size) {
      case 1 -> bytes.get(at);
      case 2 -> bytes.getShort(at);
      case 4 -> bytes.getInt(at);
      default -> bytes.getLong(at);
    };
  }
}
