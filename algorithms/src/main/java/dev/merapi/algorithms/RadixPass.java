package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * One pass of {@link RadixSort}. Each group takes just one tile, so that groups which run together
 * write side by side, and complete each other's cache lines.
 *
 * @param shift where the digit is in the key
 * @param counts for each digit, and within it for each tile: first how many keys have it, and then
 *     where they end
 */
record RadixPass<K>(Numbers<K> from, Numbers<K> to, RadixTile tile, int shift, int[] counts) {
  static final int BITS = 8;
  static final int DIGITS = 1 << BITS;

  static <K> void run(
      Numbers<K> from, Numbers<K> to, RadixTile tile, int shift, RadixSort.Follower follower) {
    int tiles = Arguments.tiles(from.length(), tile.keys());
    RadixPass<K> pass = new RadixPass<>(from, to, tile, shift, new int[DIGITS * tiles]);
    Grid grid = Grid.groups(tiles).localSize(tile.group());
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

  /** Returns the index of the first key in this group's tile. */
  int start(Grid grid) {
    return grid.groupX() * tile.keys();
  }

  /** Returns how many keys there are from the start of this group's tile to the end of all. */
  int left(Grid grid) {
    return from.length() - start(grid);
  }

  /**
   * Loads an invocation's keys of the tile all at once. Those past the end are copies of the last.
   */
  Numbers<K> load(Grid grid, int first, int stride) {
    Numbers<K> keys = from.allocate(tile.keysEach());
    for (int step = 0; step < tile.keysEach(); step++) {
      keys.set(step, from.get(start(grid) + Math.min(first + step * stride, left(grid) - 1)));
    }
    return keys;
  }

  @Kernel(checked = false)
  private void count(Grid grid) {
    int[] bins = grid.sharedInts(DIGITS);
    Numbers<K> keys = load(grid, grid.localX(), tile.group());
    for (int step = 0; step < tile.keysEach(); step++) {
      if (step * tile.group() < left(grid) - grid.localX()) {
        Atomic.add(bins, digit(keys.get(step)), 1);
      }
    }
    grid.barrier();
    for (int digit = grid.localX(); digit < DIGITS; digit += tile.group()) {
      counts[slot(grid, digit)] = bins[digit];
    }
  }

  @Kernel(checked = false)
  private void move(Grid grid, RadixSort.Follower follower) {
    new RadixMover<>(grid, this).move(follower);
  }
}
