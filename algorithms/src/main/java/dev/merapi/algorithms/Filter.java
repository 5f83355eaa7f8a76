package dev.merapi.algorithms;

import dev.merapi.algorithms.Combiner.Share;
import dev.merapi.algorithms.Combiner.Stretch;
import dev.merapi.kernel.Ballot;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Subgroup;
import java.util.function.Predicate;

/**
 * Keeps the elements that meet a condition. Each tile counts its own, and {@link LookBack} tells it
 * where they go.
 *
 * @param room the number of places
 * @param result takes the number of elements that pass
 */
record Filter<T>(Numbers<T> values, Test<T> test, Keeper<T> keeper, int room, int[] result) {
  @FunctionalInterface
  interface Test<T> {
    boolean passes(int index, T value);
  }

  /** Stores what is wanted of an element that has passed, at its place among those. */
  @FunctionalInterface
  interface Keeper<T> {
    void keep(int place, int index, T value);
  }

  /** An invocation holds so much of a tile in registers, which is at most 32 elements. */
  private static final int BITS_EACH = 1024;

  @Kernel
  static <T> int run(Object array, Object keptArray, Predicate<T> condition) {
    Arguments.checkApart(array, keptArray);
    Numbers<T> values = Numbers.of(array);
    Numbers<T> kept = Numbers.of(keptArray);
    int count =
        Fallback.applies()
            ? JvmLoops.of(values).filter(kept, condition)
            : select(
                values,
                (index, value) -> condition.test(value),
                (place, index, value) -> kept.set(place, value),
                kept.length());
    return Arguments.checkRoom(count, " elements pass, and kept holds only ", kept.length());
  }

  @Kernel
  static <T> int indices(Object array, Object indexArray, Predicate<T> condition) {
    Arguments.checkApart(array, indexArray);
    Numbers<T> values = Numbers.of(array);
    int[] indices = Numbers.ints(indexArray);
    int count =
        Fallback.applies()
            ? JvmLoops.of(values).filterIndices(indices, condition)
            : select(
                values,
                (index, value) -> condition.test(value),
                (place, index, value) -> indices[place] = index,
                indices.length);
    return Arguments.checkRoom(count, " elements pass, and indices holds only ", indices.length);
  }

  /** Returns how many elements pass, and keeps as many of them as there is room for. */
  static <T> int select(Numbers<T> values, Test<T> test, Keeper<T> keeper, int room) {
    int[] result = new int[1];
    Filter<T> filter = new Filter<>(values, test, keeper, room, result);
    int tiles = Arguments.tiles(values.length(), filter.tileLength());
    LookBack.run(filter.adder(), tiles, (grid, isWhole) -> new Part<>(filter, grid, isWhole));
    return result[0];
  }

  private int steps() {
    return BITS_EACH / values.width();
  }

  private int tileLength() {
    return Groups.size() * steps();
  }

  private Combiner<Integer> adder() {
    return new Combiner<>(Numbers.of(result), Integer::sum);
  }

  /** A kernel of its own, so that the caller's condition keeps its bounds checks. */
  @Kernel
  private boolean passes(int index, T value) {
    return test.passes(index, value);
  }

  /** Each subgroup has a stretch of the tile, and takes an element for each lane at each step. */
  private static final class Part<T> implements LookBack.Tile<Integer> {
    private final Filter<T> filter;
    private final Grid grid;
    private final boolean isWhole;
    private final Subgroup subgroup;
    private final Numbers<T> own;

    /** A bit for each step whose element passes. */
    private int passed;

    private int beforeSubgroup;
    private int total;

    Part(Filter<T> filter, Grid grid, boolean isWhole) {
      this.isWhole = isWhole;
      this.filter = filter;
      this.grid = grid;
      subgroup = grid.subgroup();
      own = filter.values.allocate(filter.steps());
    }

    @Override
    public Integer total() {
      int start = grid.groupX() * filter.tileLength();
      int left = filter.values.length() - start;
      int first = firstPlace();
      for (int step = 0; step < own.length(); step++) {
        int place = first + step * subgroup.size();
        own.set(step, filter.values.get(start + (isWhole ? place : Math.min(place, left - 1))));
      }
      for (int step = 0; step < own.length(); step++) {
        if ((isWhole || step * subgroup.size() < left - first)
            && filter.passes(index(step), own.get(step))) {
          passed |= 1 << step;
        }
      }
      int inSubgroup = subgroup.reduce(Op.ADD, Integer.bitCount(passed));
      Share<Integer> share = filter.adder().acrossSubgroups(grid, inSubgroup, subgroup.count());
      beforeSubgroup = orZero(share.before());
      total = share.groupTotal();
      return total;
    }

    @Override
    public void finish(Stretch<Integer> before) {
      int next = orZero(before) + beforeSubgroup;
      for (int step = 0; step < own.length(); step++) {
        boolean passes = (passed & 1 << step) != 0;
        Ballot ballot = subgroup.ballot(passes);
        int place = next + ballot.countBelow();
        if (passes && place < filter.room) {
          filter.keeper.keep(place, index(step), own.get(step));
        }
        next += ballot.count();
      }
      if (!isWhole && grid.groupX() == grid.groupCountX() - 1 && grid.localX() == 0) {
        filter.result[0] = orZero(before) + total;
      }
    }

    private int firstPlace() {
      return subgroup.index() * subgroup.size() * own.length() + subgroup.lane();
    }

    private int index(int step) {
      return grid.groupX() * filter.tileLength() + firstPlace() + step * subgroup.size();
    }

    private static int orZero(Stretch<Integer> count) {
      return count.exists() ? count.total() : 0;
    }
  }
}
