package dev.merapi.internal.residency;

import dev.merapi.internal.Chunks;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that an array holds more than once.
 *
 * <p>An identity set of a million objects misses the cache, and costs the collector work, at every
 * entry. So a Bloom filter over identity hashes first rules out all but about one in a hundred.
 */
public final class Repeats {
  private static final int OBJECTS_PER_WORD = 4;

  private Repeats() {}

  /** Returns an identity set, which leaves out null. */
  public static Set<Object> among(@Nullable Object[] objects) {
    int[] hashes = new int[objects.length];
    // Each hash is in its object's header, and so a miss in the cache.
    Chunks.run(
        hashes.length,
        (from, to) -> {
          for (int index = from; index < to; index++) {
            hashes[index] = System.identityHashCode(objects[index]);
          }
        });
    long[] suspects = suspects(hashes);
    Set<Object> seen = identitySet();
    Set<Object> repeated = identitySet();
    for (int index = 0; index < hashes.length; index++) {
      Object suspect = mayHold(suspects, hashes[index]) ? objects[index] : null;
      if (suspect != null && !seen.add(suspect)) {
        repeated.add(suspect);
      }
    }
    return repeated;
  }

  /** Returns a filter of the hashes that occur twice, and a few others. */
  private static long[] suspects(int[] hashes) {
    long[] once = new long[hashes.length / OBJECTS_PER_WORD + 1];
    // It holds so few that it can be small enough for the nearest caches.
    long[] twice = new long[once.length / 16 + 1];
    for (int hash : hashes) {
      if (mayHold(once, hash)) {
        add(twice, hash);
      }
      add(once, hash);
    }
    return twice;
  }

  private static void add(long[] filter, int hash) {
    filter[word(filter, hash)] |= bits(hash);
  }

  private static boolean mayHold(long[] filter, int hash) {
    return (~filter[word(filter, hash)] & bits(hash)) == 0;
  }

  private static int word(long[] filter, int hash) {
    return IdentityTable.place(hash, filter.length);
  }

  /** Two bits of a word: a shift takes the lowest six bits of its distance. */
  private static long bits(int hash) {
    return 1L << hash | 1L << (hash >>> 6);
  }

  private static Set<Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(0));
  }
}
