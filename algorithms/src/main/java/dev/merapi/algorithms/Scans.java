package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import java.util.function.BinaryOperator;

/**
 * Scans and reductions that keep the order of their operands.
 *
 * <p>One dispatch finds each tile's total, the totals are scanned in the same way, and another
 * dispatch scans each tile onwards from the total before it. That reads the array twice, but no
 * group waits for another, and nothing depends on the subgroup size.
 */
record Scans<T>(BinaryOperator<T> operator) {
  private static final int GROUP = 128;

  /** The neighbours that one invocation combines: odd, so that no two meet in a memory bank. */
  private static final int RUN = 13;

  /** Three levels of these cover the longest array. */
  private static final int TILE = GROUP * RUN;

  @Kernel
  static <T> void prefixSum(Object array) {
    Numbers<T> values = Numbers.of(array);
    new Scans<T>(values::add).scan(values);
  }

  void scan(Numbers<T> values) {
    Numbers<T> tiles = totalsBeforeLast(values);
    Numbers<T> blocks = totalsBeforeLast(tiles);
    scanFrom(blocks, blocks);
    scanFrom(blocks, tiles);
    scanFrom(tiles, values);
  }

  T reduce(Numbers<T> values, T initial) {
    Numbers<T> total = combineAll(values);
    return total.length() == 0 ? initial : operator.apply(initial, total.get(0));
  }

  /** Returns an array of just the total, or an empty one if there are no values. */
  Numbers<T> combineAll(Numbers<T> values) {
    Numbers<T> level = values;
    do {
      level = totals(level, Arguments.tiles(level.length(), TILE));
    } while (level.length() > 1);
    return level;
  }

  private Numbers<T> totalsBeforeLast(Numbers<T> values) {
    return totals(values, (values.length() - 1) / TILE);
  }

  private Numbers<T> totals(Numbers<T> values, int count) {
    Numbers<T> totals = values.allocate(count);
    Gpu.launch(this::totalTiles, Grid.groups(count), values, totals);
    return totals;
  }

  private void scanFrom(Numbers<T> totals, Numbers<T> values) {
    Grid grid = Grid.groups(Arguments.tiles(values.length(), TILE));
    Gpu.launch(this::scanTiles, grid, values, totals);
  }

  @Kernel(localSize = GROUP, checked = false)
  private void totalTiles(Grid grid, Numbers<T> values, Numbers<T> totals) {
    Tile tile = new Tile(grid, values);
    tile.scanRunTotals();
    if (grid.localX() == 0) {
      totals.set(grid.groupX(), tile.runs.get((tile.count - 1) / RUN));
    }
  }

  @Kernel(localSize = GROUP, checked = false)
  private void scanTiles(Grid grid, Numbers<T> values, Numbers<T> totals) {
    Tile tile = new Tile(grid, values);
    if (grid.localX() == 0 && grid.groupX() > 0) {
      tile.elements.set(0, apply(totals.get(grid.groupX() - 1), tile.elements.get(0)));
    }
    tile.scanRunTotals();
    tile.scanRuns();
    tile.store(values);
  }

  /** A kernel of its own, so that the caller's operator keeps its bounds checks. */
  @Kernel
  private T apply(T left, T right) {
    return operator.apply(left, right);
  }

  /** A group's {@code count} elements in shared memory, with a total for each invocation's run. */
  private final class Tile {
    private final Grid grid;
    private final int count;
    private final Numbers<T> elements;
    private final Numbers<T> runs;

    Tile(Grid grid, Numbers<T> values) {
      this.grid = grid;
      int start = grid.groupX() * TILE;
      count = Math.min(TILE, values.length() - start);
      elements = values.share(grid, TILE);
      runs = values.share(grid, GROUP);
      for (int step = 0; step < RUN; step++) {
        int place = step * GROUP + grid.localX();
        // Clamped, not skipped, so that all the loads can be under way at once.
        elements.set(place, values.get(start + Math.min(place, count - 1)));
      }
      grid.barrier();
    }

    /** Leaves in {@code runs} the total up to the end of each run. */
    void scanRunTotals() {
      int run = grid.localX();
      int first = run * RUN;
      T total = elements.get(first);
      for (int step = 1; step < RUN; step++) {
        if (first + step < count) {
          total = apply(total, elements.get(first + step));
        }
      }
      runs.set(run, total);
      grid.barrier();
      // Sklansky's scheme: the upper half of each span takes in the total of the lower half.
      for (int half = 1; half < GROUP; half *= 2) {
        if ((run & half) != 0 && first < count) {
          total = apply(runs.get((run & -half) - 1), total);
          runs.set(run, total);
        }
        grid.barrier();
      }
    }

    void scanRuns() {
      int run = grid.localX();
      int first = run * RUN;
      T total = runs.get(Math.max(run - 1, 0));
      for (int step = 0; step < RUN; step++) {
        if (first + step < count) {
          T element = elements.get(first + step);
          total = step == 0 && run == 0 ? element : apply(total, element);
          elements.set(first + step, total);
        }
      }
      grid.barrier();
    }

    void store(Numbers<T> values) {
      for (int step = 0; step < RUN; step++) {
        int place = step * GROUP + grid.localX();
        if (place < count) {
          values.set(grid.groupX() * TILE + place, elements.get(place));
        }
      }
    }
  }
}
