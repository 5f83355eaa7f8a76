package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * Combines the values of each run of equal keys, in order, however unequal the runs' lengths.
 *
 * <p>A tree holds the totals of the aligned spans of 8, 64, 512... values that lie within one run.
 * An invocation then covers its run with the longest spans that fit: at most 14 of each length.
 *
 * @param combiner whose array holds the values
 * @param tree each span's total, in a place given by the span's middle, which no other shares
 */
record RunTotals<K, V>(Numbers<K> keys, Combiner<V> combiner, Numbers<V> tree) {
  private static final int FAN_BITS = 3;
  private static final int FAN = 1 << FAN_BITS;

  @Kernel(checked = false)
  static <K, V> void run(
      Numbers<K> keys, Combiner<V> combiner, int[] starts, int runs, Numbers<V> totals) {
    int length = keys.length();
    if (Fallback.applies()) {
      JvmLoops<V> loops = JvmLoops.of(combiner.type());
      for (int run = 0; run < runs; run++) {
        int end = run + 1 < runs ? starts[run + 1] : length;
        V first = combiner.type().get(starts[run]);
        totals.set(run, loops.reduce(first, starts[run] + 1, end, combiner.operator()));
      }
      return;
    }
    RunTotals<K, V> all =
        new RunTotals<>(keys, combiner, combiner.type().scratch(length / (FAN / 2) + 1));
    for (int level = 1; level * FAN_BITS < 31 && length >> level * FAN_BITS > 0; level++) {
      Gpu.launch(all::totalSpans, Grid.of(length >> level * FAN_BITS), level);
    }
    Gpu.launch(all::totalRuns, Grid.of(runs), starts, runs, totals);
  }

  private static int span(int level) {
    return 1 << level * FAN_BITS;
  }

  private static int place(int start, int level) {
    return (start + span(level) / 2) >> FAN_BITS - 1;
  }

  private V total(int start, int level) {
    return level == 0 ? combiner.type().get(start) : tree.get(place(start, level));
  }

  @Kernel(checked = false)
  private void totalSpans(Grid grid, int level) {
    int start = grid.x() * span(level);
    if (keys.sortKeyAt(start) == keys.sortKeyAt(start + span(level) - 1)) {
      V total = total(start, level - 1);
      for (int part = 1; part < FAN; part++) {
        total = combiner.apply(total, total(start + part * span(level - 1), level - 1));
      }
      tree.set(place(start, level), total);
    }
  }

  @Kernel(checked = false)
  private void totalRuns(Grid grid, int[] starts, int runs, Numbers<V> totals) {
    int run = grid.x();
    int end = run + 1 < runs ? starts[run + 1] : keys.length();
    V total = total(starts[run], 0);
    for (int next = starts[run] + 1; next < end; ) {
      int fits = 31 - Integer.numberOfLeadingZeros(end - next);
      int level = Math.min(Integer.numberOfTrailingZeros(next), fits) / FAN_BITS;
      total = combiner.apply(total, total(next, level));
      next += span(level);
    }
    totals.set(run, total);
  }
}
