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
record RadixPass<K>(
    Numbers<K> from, Numbers<K> to, RadixTile tile, int shift, int share, int[] counts) {
  static final int BITS = 8;
  static final int DIGITS = 1 << BITS;

  /** Enough to balance the load on a large GPU, and few enough that the counts are soon scanned. */
  private static final int MOST_GROUPS = 4096;

  static <K> void run(
      Numbers<K> from, Numbers<K> to, RadixTile tile, int shift, RadixSort.Follower follower) {
    int tiles = Arguments.tiles(from.length(), tile.keys());
    int share = tile.keys() * Math.max(1, Arguments.tiles(tiles, MOST_GROUPS));
    int groups = Arguments.tiles(from.length(), share);
    RadixPass<K> pass = new RadixPass<>(from, to, tile, shift, share, new int[DIGITS * groups]);
    Grid grid = Grid.groups(groups).localSize(tile.group());
    Gpu.launch(pass::count, grid);
    Scans.prefixSum(pass.counts);
    Gpu.launch(pass::move, grid, follower);
  }

  int digit(K key) {
    long unsigned = from.sortKey(key) ^ 1L << (from.width() - 1);
    return (int) (unsigned >>> shift) & (DIGITS - 1);
  }

  /** Returns where in {@link #counts} this group's count of a digit is. */
  int slot(Grid grid, int digit) {
    return digit * (counts.length / DIGITS) + grid.groupX();
  }

  /** Loads an invocation's keys all at once. Those from {@code left} on are copies of the last. */
  Numbers<K> load(int first, int stride, int left) {
    Numbers<K> keys = from.allocate(tile.keysEach());
    for (int step = 0; step < tile.keysEach(); step++) {
      keys.set(step, from.get(first + Math.min(step * stride, left - 1)));
    }
    return keys;
  }

  @Kernel(checked = false)
  private void count(Grid grid) {
    int[] bins = grid.sharedInts(DIGITS);
    int start = grid.groupX() * share;
    int length = Math.min(share, from.length() - start);
    for (int first = grid.localX(); first < length; first += tile.keys()) {
      Numbers<K> keys = load(start + first, tile.group(), length - first);
      for (int step = 0; step < tile.keysEach(); step++) {
        if (step * tile.group() < length - first) {
          Atomic.add(bins, digit(keys.get(step)), 1);
        }
      }
    }
    grid.barrier();
    for (int digit = grid.localX(); digit < DIGITS; digit += tile.group()) {
      counts[slot(grid, digit)] = bins[digit];
    }
  }

  @Kernel(checked = false)
  private void move(Grid grid, RadixSort.Follower follower) {
    RadixMover<K> mover = new RadixMover<>(grid, this);
    int start = grid.groupX() * share;
    int length = Math.min(share, from.length() - start);
    for (int done = 0; done < length; done += tile.keys()) {
      mover.moveTile(start + done, length - done, follower);
    }
  }
}
