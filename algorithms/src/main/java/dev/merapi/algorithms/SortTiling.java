package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.GroupLimits;

/**
 * How a sort cuts its entries into tiles, each of which a group holds in registers.
 *
 * @param mostSteps the entries that an invocation has room for, a constant of the translation
 * @param steps those that it takes. Each number is compiled at its first use, so there are only
 *     three
 */
record SortTiling(int entries, int mostSteps, int steps) {
  static final int FEW_STEPS = 4;
  static final int SOME_STEPS = 16;
  static final int MANY_STEPS = 36;

  /** Takes so many steps, or as many as shared memory allows. Large tiles leave in longer runs. */
  static SortTiling of(Entries<?, ?> entries, int steps) {
    int room = GroupLimits.ofDevice().sharedBytes() - TileSorter.bookkeepingBytes();
    int most = Math.min(room / Groups.size() / entries.bytes(), MANY_STEPS);
    return new SortTiling(entries.length(), most, Math.min(steps, most));
  }

  /**
   * Returns this for a grid kernel, whose loops over the steps are then unrolled. Not so if the
   * whole group must meet at each step: a software driver takes many seconds to compile that.
   */
  SortTiling in(Grid grid) {
    return TileSorter.teamsVote(grid)
        ? new SortTiling(entries, mostSteps, grid.constant(steps))
        : this;
  }

  int tileLength() {
    return Groups.size() * steps;
  }

  int tiles() {
    return Arguments.tiles(entries, tileLength());
  }

  /** Returns the number of entries from the start of a tile to the end of all. */
  int left(int tile) {
    return entries - tile * tileLength();
  }

  /**
   * Returns a place in a tile, or that of its last entry if the tile ends sooner. Moving that entry
   * again is cheaper than a branch, which would keep accesses from being under way at once.
   */
  int clamp(int tile, int place) {
    return Math.min(place, left(tile) - 1);
  }
}
