package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/** A stable sort by one byte of the key at a time, the lowest first. */
record RadixSort<K, V>(Entries<K, V> entries, SortTiling tiling) {
  /** From this length it pays to wait and see whether any passes can be left out. */
  private static final int WORTH_A_LOOK = 1 << 22;

  @Kernel
  static void sort(Object array) {
    new RadixSort<>(new Entries<>(Numbers.of(array), null)).run();
  }

  @Kernel
  static void sortPairs(Object keyArray, Object valueArray) {
    Numbers<?> keys = Numbers.of(keyArray);
    Numbers<?> values = Numbers.of(valueArray);
    Arguments.checkSameLength("keys and values", keys.length(), values.length());
    Arguments.checkApart(keyArray, valueArray);
    new RadixSort<>(new Entries<>(keys, values)).run();
  }

  private RadixSort(Entries<K, V> entries) {
    this(entries, SortTiling.of(entries));
  }

  @Kernel(checked = false)
  private void run() {
    if (tiling.tiles() > 1) {
      sortInPasses();
    } else {
      Gpu.launch(this::sortOneTile, Groups.grid(tiling.tiles()));
    }
  }

  private void sortInPasses() {
    RadixPass<K, V> pass = new RadixPass<>(tiling);
    Entries<K, V> from = entries;
    Entries<K, V> to = entries.scratch(entries.length());
    int needed = -1;
    for (int position = 0; position < entries.positions(); position++) {
      if ((needed >> position & 1) != 0) {
        pass.run(from, to, position);
        Entries<K, V> spare = from;
        from = to;
        to = spare;
      }
      if (position == 0 && entries.length() >= WORTH_A_LOOK) {
        needed = evenInNumber(pass.varyingPositions() | 1);
      }
    }
  }

  /** Adds a position if need be, so that the entries end in the caller's arrays. */
  private static int evenInNumber(int positions) {
    return Integer.bitCount(positions) % 2 == 0 ? positions : positions | positions + 1;
  }

  @Kernel(checked = false)
  private void sortOneTile(Grid grid) {
    SortTiling tiling = this.tiling.in(grid);
    TileSorter<K, V> sorter = new TileSorter<>(grid, tiling, entries);
    for (int position = 0; position < entries.positions(); position++) {
      sorter.sortBy(position);
      sorter.reload();
    }
    for (int step = 0; step < tiling.steps(); step++) {
      int place = step * Groups.size() + grid.localX();
      if (place < entries.length()) {
        entries.set(place, sorter.sorted(), place);
      }
    }
  }
}
