package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys of a sort, with the values that go with them if there are any. */
record Entries<K, V>(Numbers<K> keys, @Nullable Numbers<V> values) {
  static final int DIGIT_BITS = 8;
  static final int DIGITS = 1 << DIGIT_BITS;

  int length() {
    return keys.length();
  }

  /** Returns the size of an entry. */
  int bytes() {
    return (keys.width() + (values == null ? 0 : values.width())) / Byte.SIZE;
  }

  /** Returns how many digits a key has. */
  int positions() {
    return keys.width() / DIGIT_BITS;
  }

  /** Returns a digit of a key. Position 0 is the least significant. */
  int digit(int index, int position) {
    return digitOf(keys.get(index), position);
  }

  int digitOf(K value, int position) {
    long key = keys.sortKey(value);
    int shift = position * DIGIT_BITS;
    int shifted =
        keys.width() == Integer.SIZE
            ? ((int) key ^ Integer.MIN_VALUE) >>> shift
            : (int) ((key ^ Long.MIN_VALUE) >>> shift);
    return shifted & (DIGITS - 1);
  }

  void set(int index, Entries<K, V> from, int fromIndex) {
    keys.set(index, from.keys.get(fromIndex));
    if (values != null) {
      values.set(index, Objects.requireNonNull(from.values).get(fromIndex));
    }
  }

  /** Returns new entries of these types, not cleared. */
  Entries<K, V> scratch(int length) {
    return new Entries<>(keys.scratch(length), values == null ? null : values.scratch(length));
  }

  /** Returns entries of these types that a group shares, not cleared. */
  Entries<K, V> shareScratch(Grid grid, int length) {
    return new Entries<>(
        keys.shareScratch(grid, length), values == null ? null : values.shareScratch(grid, length));
  }
}
