package dev.merapi.internal.residency;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A map by identity that stays quick with an entry for each row of a long table. It appends its
 * references and hashes only their positions, because references stored all over a large array, as
 * {@link java.util.IdentityHashMap} stores them, each cost the collector work.
 */
final class IdentityTable<V> {
  private static final int FIRST_SLOTS = 16;
  private static final int MOST_KEPT_SLOTS = 256;

  /** After growing: room for a second table as long as the first, and a few arrays more. */
  private static final int SLOTS_PER_KEY = 5;

  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private final ArrayList<Object> keys = new ArrayList<>();
  private final ArrayList<V> values = new ArrayList<>();

  /** A key's position plus one, or zero. At most half are in use. */
  private int[] slots = new int[FIRST_SLOTS];

  /** Spreads hashes evenly over the numbers below {@code count}. */
  static int place(int hash, int count) {
    return (int) (Integer.toUnsignedLong(hash * GOLDEN_RATIO) * count >>> Integer.SIZE);
  }

  @Nullable V get(Object key) {
    int entry = slots[slotOf(key)];
    return entry == 0 ? null : values.get(entry - 1);
  }

  void put(Object key, V value) {
    reserve(1);
    int slot = slotOf(key);
    if (slots[slot] == 0) {
      keys.add(key);
      values.add(value);
      slots[slot] = keys.size();
    } else {
      values.set(slots[slot] - 1, value);
    }
  }

  /** Makes room for this many more entries. */
  void reserve(int more) {
    int size = Math.addExact(keys.size(), more);
    if (size > slots.length / 2) {
      keys.ensureCapacity(size);
      values.ensureCapacity(size);
      slots = new int[Math.multiplyExact(size, SLOTS_PER_KEY)];
      for (int position = 0; position < keys.size(); position++) {
        slots[slotOf(keys.get(position))] = position + 1;
      }
    }
  }

  /** Returns a table of the other entries. */
  IdentityTable<V> without(Predicate<V> isUnwanted) {
    IdentityTable<V> kept = new IdentityTable<>();
    for (int position = 0; position < keys.size(); position++) {
      if (!isUnwanted.test(values.get(position))) {
        kept.put(keys.get(position), values.get(position));
      }
    }
    return kept;
  }

  /** Empties the table, and gives up its room if that is large. */
  void clear() {
    keys.clear();
    values.clear();
    if (slots.length > MOST_KEPT_SLOTS) {
      keys.trimToSize();
      values.trimToSize();
      slots = new int[FIRST_SLOTS];
    }
    Arrays.fill(slots, 0);
  }

  /** Returns the slot that a key has, or else the one that it would get. */
  private int slotOf(Object key) {
    int slot = place(System.identityHashCode(key), slots.length);
    while (slots[slot] != 0 && keys.get(slots[slot] - 1) != key) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }
}
