package dev.merapi.algorithms;

import dev.merapi.algorithms.Combiner.Share;
import dev.merapi.algorithms.Combiner.Stretch;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Subgroup;

/**
 * One invocation's part of a tile that is scanned in registers. Each subgroup has a stretch of the
 * tile, in rows of one vector for each lane.
 */
final class ScanTile<T> implements LookBack.Tile<T> {
  private static final int ROWS = 8;

  private final Grid grid;
  private final Subgroup subgroup;
  private final Combiner<T> combiner;
  private final Numbers<T> values;
  private final boolean isWhole;
  private final int vector;
  private final int start;
  private final int count;
  private final Numbers<T> own;

  /** For each row, the total of what comes before this invocation's vector in the subgroup. */
  private final Numbers<T> beforeVectors;

  private Stretch<T> beforeSubgroup;

  ScanTile(Grid grid, Combiner<T> combiner, Numbers<T> values, boolean isWhole) {
    this.isWhole = isWhole;
    this.grid = grid;
    this.combiner = combiner;
    this.values = values;
    subgroup = grid.subgroup();
    vector = values.vectorLength();
    start = grid.groupX() * length(values);
    count = isWhole ? length(values) : Math.min(length(values), values.length() - start);
    own = values.allocate(ROWS * vector);
    beforeVectors = values.allocate(ROWS);
    beforeSubgroup = combiner.nothing();
    load();
  }

  /** Returns how many tiles cover an array. */
  static int tiles(Numbers<?> values) {
    return Arguments.tiles(values.length(), length(values));
  }

  private static int length(Numbers<?> values) {
    return Groups.size() * ROWS * values.vectorLength();
  }

  private int rowStart(int row) {
    return (subgroup.index() * ROWS + row) * subgroup.size() * vector;
  }

  /** Returns where in the tile this invocation's vector of a row is. */
  private int place(int row) {
    return rowStart(row) + subgroup.lane() * vector;
  }

  /** Returns whether the tile has an element of this invocation's vector of a row. */
  private boolean has(int row, int element) {
    return isWhole || row * subgroup.size() * vector + element < count - place(0);
  }

  /** No branch parts the loads, so that all can be under way at once. */
  private void load() {
    if (isWhole) {
      for (int row = 0; row < ROWS; row++) {
        own.setVector(row * vector, values, start + place(row));
      }
    } else {
      for (int i = 0; i < own.length(); i++) {
        own.set(i, values.get(start + Math.min(place(i / vector) + i % vector, count - 1)));
      }
    }
  }

  @Override
  public T total() {
    Stretch<T> rows = combiner.nothing();
    for (int row = 0; row < ROWS; row++) {
      int left = isWhole ? subgroup.size() * vector : count - rowStart(row);
      T through = combiner.scanLanes(subgroup, vectorTotal(row), (left + vector - 1) / vector);
      T earlierLanes = combiner.shuffle(subgroup, through, subgroup.lane() - 1);
      T allLanes = combiner.shuffle(subgroup, through, subgroup.size() - 1);
      Stretch<T> inRow = new Stretch<>(left > 0 && subgroup.lane() > 0, earlierLanes);
      beforeVectors.set(row, combiner.join(rows, inRow).total());
      rows = combiner.join(rows, new Stretch<>(left > 0, allLanes));
    }
    int subgroups = Arguments.tiles(count, ROWS * subgroup.size() * vector);
    Share<T> share = combiner.acrossSubgroups(grid, rows.total(), subgroups);
    beforeSubgroup = share.before();
    return share.groupTotal();
  }

  private T vectorTotal(int row) {
    T total = own.get(row * vector);
    for (int i = 1; i < vector; i++) {
      total = has(row, i) ? combiner.apply(total, own.get(row * vector + i)) : total;
    }
    return total;
  }

  @Override
  public void finish(Stretch<T> beforeTile) {
    Stretch<T> before = combiner.join(beforeTile, beforeSubgroup);
    for (int row = 0; row < ROWS; row++) {
      if (has(row, 0)) {
        boolean isFirst = row == 0 && subgroup.lane() == 0;
        finishVector(row, combiner.join(before, new Stretch<>(!isFirst, beforeVectors.get(row))));
      }
    }
  }

  private void finishVector(int row, Stretch<T> before) {
    Stretch<T> through = before;
    for (int i = 0; i < vector; i++) {
      if (has(row, i)) {
        through = combiner.append(through, own.get(row * vector + i));
        own.set(row * vector + i, through.total());
        if (!isWhole) {
          values.set(start + place(row) + i, through.total());
        }
      }
    }
    if (isWhole) {
      values.setVector(start + place(row), own, row * vector);
    }
  }
}
