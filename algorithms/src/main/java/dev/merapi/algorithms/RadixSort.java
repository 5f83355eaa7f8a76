package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;

/**
 * A stable sort by one byte of the key at a time, the lowest first.
 *
 * <p>Each pass counts the digits in every tile of the keys, scans those counts, and lets each group
 * move its tile to the places that they give. No group waits for another.
 */
final class RadixSort {
  private RadixSort() {}

  /** Moves whatever goes with a key. */
  @FunctionalInterface
  interface Follower {
    void move(int from, int to);
  }

  @Kernel
  static <K> void sort(Object array) {
    sort(Numbers.<K>of(array), (from, to) -> {}, (from, to) -> {});
  }

  @Kernel
  static <K, V> void sortPairs(Object keyArray, Object valueArray) {
    Numbers<K> keys = Numbers.of(keyArray);
    Numbers<V> values = Numbers.of(valueArray);
    Arguments.checkSameLength("keys and values", keys.length(), values.length());
    Arguments.checkApart(keyArray, valueArray);
    Numbers<V> spare = values.allocate(values.length());
    sort(
        keys,
        (from, to) -> spare.set(to, values.get(from)),
        (from, to) -> values.set(to, spare.get(from)));
  }

  private static <K> void sort(Numbers<K> keys, Follower away, Follower back) {
    RadixTile tile = RadixTile.onDevice(keys.width());
    Numbers<K> spare = keys.allocate(keys.length());
    for (int shift = 0; shift < keys.width(); shift += 2 * RadixPass.BITS) {
      RadixPass.run(keys, spare, tile, shift, away);
      RadixPass.run(spare, keys, tile, shift + RadixPass.BITS, back);
    }
  }
}
