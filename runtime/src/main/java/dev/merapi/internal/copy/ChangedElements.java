package dev.merapi.internal.copy;

import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.nio.ByteBuffer;

/**
 * Stores to a Java array the elements whose bits differ between two copies in native memory, and
 * writes no other byte of it.
 *
 * <p>Elements are compared 64 at a time, eight bytes at once, into a mask with a bit for each. Runs
 * of set bits are joined into bulk copies, and scattered ones are stored singly.
 */
final class ChangedElements {
  private static final int BLOCK = Long.SIZE;

  /** A block with more runs than this is quicker to store element by element. */
  private static final int MOST_RUNS = 3;

  /** And so is one with fewer changes than this. */
  private static final int FEWEST_IN_RUNS = 16;

  private ChangedElements() {}

  /** Compares {@code count} elements at two addresses, which stand for index {@code from}. */
  static void store(Object array, int from, int count, Kind kind, long before, long after) {
    AddressWindow oldWindow = AddressWindow.at(before);
    AddressWindow newWindow = AddressWindow.at(after);
    ByteBuffer olds = oldWindow.bytes();
    ByteBuffer news = newWindow.bytes();
    int oldStart = oldWindow.index(before, 1);
    int newStart = newWindow.index(after, 1);
    int size = kind.bytes();
    int runFrom = 0;
    int runTo = 0;
    for (int block = 0; block < count; block += BLOCK) {
      int oldAt = oldStart + block * size;
      int newAt = newStart + block * size;
      long mask =
          count - block >= BLOCK
              ? compareBlock(olds, oldAt, news, newAt, size)
              : compareSingly(olds, oldAt, news, newAt, size, count - block);
      if (Long.bitCount(mask) < FEWEST_IN_RUNS || Long.bitCount(mask & ~(mask << 1)) > MOST_RUNS) {
        storeSingly(array, from + block, mask, news, newAt, size);
        continue;
      }
      while (mask != 0) {
        int first = block + Long.numberOfTrailingZeros(mask);
        if (first != runTo) {
          storeRun(array, from, runFrom, runTo, kind, after);
          runFrom = first;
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
  private static long compareBlock(
      ByteBuffer olds, int oldAt, ByteBuffer news, int newAt, int size) {
    return switch (size) {
      case 1 -> compareWords(olds, oldAt, news, newAt, 1, 0x8080808080808080L, 0x0002040810204081L);
      case 2 -> compareWords(olds, oldAt, news, newAt, 2, 0x8000800080008000L, 0x0000200040008001L);
      case 4 -> compareWords(olds, oldAt, news, newAt, 4, 0x8000000080000000L, 0x0000000080000001L);
      default -> compareWords(olds, oldAt, news, newAt, 8, 0x8000000000000000L, 1);
    };
  }

  /**
   * The mask of a whole block.
   *
   * @param signs the top bit of each element in a word
   * @param gatherer multiplying by it moves those bits side by side to the top of the word
   */
  private static long compareWords(
      ByteBuffer olds, int oldAt, ByteBuffer news, int newAt, int size, long signs, long gatherer) {
    int perWord = Long.BYTES / size;
    long mask = 0;
    for (int at = 0; at < BLOCK * size; at += Long.BYTES) {
      long difference = olds.getLong(oldAt + at) ^ news.getLong(newAt + at);
      // Adding ones below each top bit carries into it unless the rest of its element is zero.
      long changed = (((difference & ~signs) + ~signs) | difference) & signs;
      mask = (mask >>> perWord) | ((changed * gatherer) & (-1L << -perWord));
    }
    return mask;
  }

  private static long compareSingly(
      ByteBuffer olds, int oldAt, ByteBuffer news, int newAt, int size, int count) {
    long mask = 0;
    for (int i = 0; i < count; i++) {
      boolean differs = load(olds, oldAt + i * size, size) != load(news, newAt + i * size, size);
      mask |= (differs ? 1L : 0L) << i;
    }
    return mask;
  }

  private static void storeSingly(
      Object array, int index, long mask, ByteBuffer news, int newAt, int size) {
    for (long left = mask; left != 0; left &= left - 1) {
      int i = Long.numberOfTrailingZeros(left);
      HeapArrays.store(array, index + i, load(news, newAt + i * size, size));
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
