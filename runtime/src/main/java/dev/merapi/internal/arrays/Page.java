package dev.merapi.internal.arrays;

import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLongArray;

/** A host copy of a few thousand elements of a device array, with a mark on each that was set. */
final class Page {
  static final int SHIFT = 12;
  static final int LENGTH = 1 << SHIFT;
  static final int MASK = LENGTH - 1;

  /** A primitive array. */
  final Object data;

  /** The index in the device array of the first element. */
  final int start;

  final int length;

  private final AtomicLongArray marks;

  /** Whether a launch may have changed the unmarked elements since they were read. */
  private final boolean mayBeStale;

  private volatile boolean isRetired;

  Page(Object data, int start, boolean mayBeStale) {
    this.data = data;
    this.start = start;
    this.length = Array.getLength(data);
    this.marks = new AtomicLongArray((length + Long.SIZE - 1) / Long.SIZE);
    this.mayBeStale = mayBeStale;
  }

  /**
   * Marks an element just stored. Returns false if the page was retired first, so that the store
   * must be repeated on its successor. The exchange is also the fence that makes this safe.
   */
  boolean mark(int index) {
    int word = index / Long.SIZE;
    long seen;
    do {
      seen = marks.get(word);
    } while (!marks.compareAndSet(word, seen, seen | 1L << index));
    return !isRetired;
  }

  void revive() {
    isRetired = false;
  }

  /** Ends the page's use, and returns the elements to write back. */
  BitSet retire() {
    isRetired = true;
    long[] words = new long[marks.length()];
    for (int i = 0; i < words.length; i++) {
      words[i] = marks.get(i);
    }
    BitSet changed = BitSet.valueOf(words);
    if (!mayBeStale && !changed.isEmpty()) {
      changed.set(changed.nextSetBit(0), changed.length());
    }
    return changed;
  }
}
