package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import java.util.function.BinaryOperator;

/** Scans and reductions that keep the order of their operands. */
final class Scans {
  private Scans() {}

  @Kernel
  static <T> void prefixSum(Object array) {
    Numbers<T> values = Numbers.of(array);
    if (Fallback.applies()) {
      JvmLoops.of(values).prefixSum();
    } else {
      scan(array, values::add);
    }
  }

  @Kernel
  static <T> void scan(Object array, BinaryOperator<T> operator) {
    Numbers<T> values = Numbers.of(array);
    if (Fallback.applies()) {
      JvmLoops.of(values).scan(operator);
      return;
    }
    Combiner<T> combiner = new Combiner<>(values, operator);
    LookBack.run(
        combiner,
        ScanTile.tiles(values),
        (grid, isWhole) -> new ScanTile<>(grid, combiner, values, isWhole));
  }

  @Kernel(checked = false)
  static <T> T reduce(Object array, T initial, BinaryOperator<T> operator) {
    Numbers<T> level = Numbers.of(array);
    Combiner<T> combiner = new Combiner<>(level, operator);
    if (level.length() == 0) {
      return initial;
    } else if (Fallback.applies()) {
      return JvmLoops.of(level).reduce(initial, 0, level.length(), operator);
    }
    do {
      Numbers<T> totals = level.scratch(ScanTile.tiles(level));
      Gpu.launch(new Level<>(combiner, level)::totalTiles, Groups.grid(totals.length()), totals);
      level = totals;
    } while (level.length() > 1);
    return combiner.apply(initial, level.get(0));
  }

  private record Level<T>(Combiner<T> combiner, Numbers<T> values) {
    @Kernel(checked = false)
    void totalTiles(Grid grid, Numbers<T> totals) {
      T total =
          grid.groupX() < totals.length() - 1
              ? new ScanTile<>(grid, combiner, values, true).total()
              : new ScanTile<>(grid, combiner, values, false).total();
      if (grid.localX() == 0) {
        totals.set(grid.groupX(), total);
      }
    }
  }
}
