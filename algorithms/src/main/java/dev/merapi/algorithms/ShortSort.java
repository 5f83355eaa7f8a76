package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * Sorts arrays so short that the number of dispatches decides the time. One sorts each tile by
 * every digit, and if there are several tiles, two more merge them.
 */
record ShortSort<K, V>(Entries<K, V> entries, SortTiling tiling) {
  /** Beyond this, the searches of the merges take longer than a {@link RadixSort}. */
  static final int LONGEST = 1 << 17;

  static <K, V> void run(Entries<K, V> entries) {
    SortTiling small = SortTiling.of(entries, SortTiling.FEW_STEPS);
    SortTiling large = SortTiling.of(entries, SortTiling.SOME_STEPS);
    SortTiling tiling = small.tiles() > 1 && large.tiles() == 1 ? large : small;
    Gpu.launch(new ShortSort<>(entries, tiling)::sortTiles, Groups.grid(tiling.tiles()));
    if (tiling.tiles() > 1) {
      int ways = 2;
      while (ways * ways < tiling.tiles()) {
        ways++;
      }
      Entries<K, V> spare = entries.scratch(entries.length());
      Grid grid = Grid.of(entries.length());
      Gpu.launch(new Merge<>(entries, spare, tiling.tileLength(), ways)::move, grid);
      Gpu.launch(new Merge<>(spare, entries, tiling.tileLength() * ways, ways)::move, grid);
    }
  }

  @Kernel(checked = false)
  private void sortTiles(Grid grid) {
    SortTiling tiling = this.tiling.in(grid);
    TileSorter<K, V> sorter = new TileSorter<>(grid, tiling, entries);
    for (int position = 0; position < entries.positions(); position++) {
      sorter.sortBy(position);
      sorter.reload();
    }
    for (int step = 0; step < tiling.steps(); step++) {
      int place = step * Groups.size() + grid.localX();
      if (place < tiling.left(grid.groupX())) {
        entries.set(grid.groupX() * tiling.tileLength() + place, sorter.sorted(), place);
      }
    }
  }

  /**
   * Merges sorted runs, so many at a time. Each entry finds its place by searching each of them.
   */
  private record Merge<K, V>(Entries<K, V> from, Entries<K, V> to, int runLength, int ways) {
    @Kernel(checked = false)
    void move(Grid grid) {
      int index = grid.x();
      long key = sortKey(index);
      int first = index - index % (runLength * ways);
      int end = Math.min(first + runLength * ways, from.length());
      int place = first;
      for (int start = first; start < end; start += runLength) {
        place += countBefore(key, index, start, Math.min(runLength, end - start));
      }
      to.set(place, from, index);
    }

    /** Returns how many entries of a run belong before that with this key and index. */
    private int countBefore(long key, int index, int start, int length) {
      int count = 0;
      for (int bit = 31 - Integer.numberOfLeadingZeros(length); bit >= 0; bit--) {
        int more = Math.min(count + (1 << bit), length);
        long other = sortKey(start + more - 1);
        count = other < key || (other == key && start + more <= index) ? more : count;
      }
      return count;
    }

    private long sortKey(int index) {
      return from.keys().sortKey(from.keys().get(index));
    }
  }
}
