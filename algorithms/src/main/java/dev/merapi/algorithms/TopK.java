package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Scratch;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * Finds the greatest elements of each row. Groups thin the rows out, round after round, and the few
 * that are left learn their ranks by comparing themselves with each other.
 */
record TopK<T>(Numbers<T> top, int[] indices, int k) {
  /** Beyond this, ranking by comparison takes longer than a sort. */
  static final int MOST = 1024;

  /** A row this short is not worth a group. */
  private static final int SHORT_ROW = 128;

  static void launch(Object values, Object top, Object indices, int rows, int columns, int k) {
    if (k < 0 || k > columns) {
      throw new IllegalArgumentException("Cannot take " + k + " of " + columns + " elements");
    }
    Arguments.checkHolds("values", Arguments.length(values), 1, rows, columns);
    Arguments.checkHolds("top", Arguments.length(top), 1, rows, k);
    Arguments.checkHolds("indices", Arguments.length(indices), 1, rows, k);
    Arguments.checkApart(values, top, indices);
    // Two launches, so that a call from the host translates only the way that it takes.
    if (k <= MOST) {
      Gpu.launch(() -> into(top, indices, k).bySelection(Numbers.of(values), rows, columns));
    } else {
      Gpu.launch(() -> into(top, indices, k).bySorting(Numbers.of(values), rows, columns));
    }
  }

  private static <T> TopK<T> into(Object top, Object indices, int k) {
    return new TopK<>(Numbers.of(top), Numbers.ints(indices), k);
  }

  @Kernel(checked = false)
  void bySelection(Numbers<T> values, int rows, int columns) {
    if (k == 0) {
      return;
    } else if (Fallback.applies()) {
      byHeap(values, rows, columns);
    } else if (columns <= Math.max(k, SHORT_ROW)) {
      Gpu.launch(this::rank, Grid.of(rows * columns), new Candidates<>(values, null, columns));
    } else {
      Candidates<T> left = Thinning.run(new Candidates<>(values, null, columns), rows, k);
      while (left.columns() > Math.max(k, SHORT_ROW)) {
        left = Thinning.run(left, rows, k);
      }
      Gpu.launch(this::rank, Grid.of(rows * left.columns()), left);
    }
  }

  @Kernel(checked = false)
  private void rank(Grid grid, Candidates<T> left) {
    int row = grid.x() / left.columns();
    int start = row * left.columns();
    long key = left.values().sortKeyAt(grid.x());
    int index = left.index(start, grid.x() - start);
    int rank = 0;
    for (int column = 0; column < left.columns(); column++) {
      long other = left.values().sortKeyAt(start + column);
      boolean isEarlier = left.index(start, column) < index;
      rank += other > key || (other == key && isEarlier) ? 1 : 0;
    }
    if (rank < k) {
      top.set(row * k + rank, left.values().get(grid.x()));
      indices[row * k + rank] = index;
    }
  }

  /** Sorts all the elements, and then, stably, their rows. */
  @Kernel(checked = false)
  private void bySorting(Numbers<T> values, int rows, int columns) {
    Numbers<T> keys = values.scratch(rows * columns);
    int[] order = Scratch.ints(rows * columns);
    for (@Parallel int i = 0; i < order.length; i++) {
      keys.set(i, values.get(i));
      order[i] = i;
    }
    Sorts.sortDescending(new Entries<>(keys, Numbers.of(order)));
    if (rows > 1) {
      int[] rowOf = Scratch.ints(order.length);
      for (@Parallel int i = 0; i < order.length; i++) {
        rowOf[i] = order[i] / columns;
      }
      Sorts.ofPairs(rowOf, order);
    }
    for (@Parallel int i = 0; i < rows * k; i++) {
      int source = order[i / k * columns + i % k];
      top.set(i, values.get(source));
      indices[i] = source % columns;
    }
  }

  /** The way of the {@link Fallback}. The heap's head is the first to give up its place. */
  private void byHeap(Numbers<T> values, int rows, int columns) {
    JvmLoops<T> loops = JvmLoops.of(values);
    PriorityQueue<Integer> heap =
        new PriorityQueue<>(
            Comparator.<Integer>comparingLong(values::sortKeyAt).thenComparingInt(i -> -i));
    for (int row = 0; row < rows; row++) {
      int start = row * columns;
      int next = start;
      while (next < start + columns) {
        heap.add(next++);
        if (heap.size() > k) {
          heap.remove();
        }
        if (heap.size() == k) {
          next = loops.findBelow(next, start + columns, -1, ~values.sortKeyAt(heap.element()));
        }
      }
      for (int place = (row + 1) * k - 1; !heap.isEmpty(); place--) {
        top.set(place, values.get(heap.element()));
        indices[place] = heap.remove() - start;
      }
    }
  }
}
