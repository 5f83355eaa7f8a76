package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * One pass of {@link RadixSort}.
 *
 * @param shift where the digit is in the key
 * @param share the keys of one group, a whole number of tiles
 * @param counts for each digit, and within it for each group: first how many keys have it, and then
 *     where they end
 */
record RadixPass<K>(Numbers<K> from, Numbers<K> to, int shift, int share, int[] counts) {
  static final int BITS = 8;
  static final int DIGITS = 1 << BITS;
  static final int GROUP = 128;

  /** Enough to balance the load on a large GPU, and few enough that the counts are soon scanned. */
  private static final int MOST_GROUPS = 4096;

  static <K> void run(Numbers<K> from, Numbers<K> to, int shift, RadixSort.Follower follower) {
    int tile = GROUP * keysEach(from);
    int share =
        tile * Math.max(1, Arguments.tiles(Arguments.tiles(from.length(), tile), MOST_GROUPS));
    int groups = Arguments.tiles(from.length(), share);
    RadixPass<K> pass = new RadixPass<>(from, to, shift, share, new int[DIGITS * groups]);
    Gpu.launch(pass::count, Grid.groups(groups));
    Scans.prefixSum(pass.counts);
    Gpu.launch(pass::move, Grid.groups(groups), follower);
  }

  /** Returns an invocation's part of a tile: as many keys as fit in the least shared memory. */
  static int keysEach(Numbers<?> keys) {
    return 512 / keys.width();
  }

  int digit(K key) {
    long unsigned = from.sortKey(key) ^ 1L << (from.width() - 1);
    return (int) (unsigned >>> shift) & (DIGITS - 1);
  }

  /** Returns where in {@link #counts} this group's count of a digit is. */
  int slot(Grid grid, int digit) {
    return digit * (counts.length / DIGITS) + grid.groupX();
  }

  @Kernel(localSize = GROUP, checked = false)
  private void count(Grid grid) {
    int[] bins = grid.sharedInts(DIGITS);
    int start = grid.groupX() * share;
    int length = Math.min(share, from.length() - start);
    Numbers<K> keys = from.allocate(keysEach(from));
    for (int tile = 0; tile < length; tile += GROUP * keysEach(from)) {
      for (int step = 0; step < keysEach(from); step++) {
        keys.set(step, from.get(start + Math.min(tile + step * GROUP + grid.localX(), length - 1)));
      }
      for (int step = 0; step < keysEach(from); step++) {
        if (tile + step * GROUP + grid.localX() < length) {
          Atomic.add(bins, digit(keys.get(step)), 1);
        }
      }
    }
    grid.barrier();
    for (int digit = grid.localX(); digit < DIGITS; digit += GROUP) {
      counts[slot(grid, digit)] = bins[digit];
    }
  }

  @Kernel(localSize = GROUP, checked = false)
  private void move(Grid grid, RadixSort.Follower follower) {
    RadixMover<K> mover = new RadixMover<>(grid, this);
    int start = grid.groupX() * share;
    int length = Math.min(share, from.length() - start);
    for (int tile = 0; tile < length; tile += GROUP * keysEach(from)) {
      mover.moveTile(start + tile, length - tile, follower);
    }
  }
}
