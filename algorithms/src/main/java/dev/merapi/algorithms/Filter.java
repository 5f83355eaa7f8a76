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
 * @param result takes the number of elements that pass
 */
record Filter<T>(Numbers<T> values, Numbers<T> kept, Predicate<T> condition, int[] result) {
  /** An invocation holds so much of a tile in registers, which is at most 32 elements. */
  private static final int BITS_EACH = 1024;

  @Kernel
  static <T> int run(Object array, Object keptArray, Predicate<T> condition) {
    Numbers<T> values = Numbers.of(array);
    Numbers<T> kept = Numbers.of(keptArray);
    Arguments.checkApart(array, keptArray);
    int[] result = new int[1];
    Filter<T> filter = new Filter<>(values, kept, condition, result);
    int tiles = Arguments.tiles(values.length(), filter.tileLength());
    LookBack.run(filter.adder(), tiles, (grid, isWhole) -> new Part<>(filter, grid, isWhole));
    int count = result[0];
    if (count > kept.length()) {
      throw new IllegalArgumentException(
          count + " elements pass, and kept holds only " + kept.length());
    }
    return count;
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
  private boolean passes(T value) {
    return condition.test(value);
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
      int first = subgroup.index() * subgroup.size() * own.length() + subgroup.lane();
      for (int step = 0; step < own.length(); step++) {
        int place = first + step * subgroup.size();
        own.set(step, filter.values.get(start + (isWhole ? place : Math.min(place, left - 1))));
      }
      for (int step = 0; step < own.length(); step++) {
        if ((isWhole || step * subgroup.size() < left - first) && filter.passes(own.get(step))) {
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
        if (passes && place < filter.kept.length()) {
          filter.kept.set(place, own.get(step));
        }
        next += ballot.count();
      }
      if (!isWhole && grid.groupX() == grid.groupCountX() - 1 && grid.localX() == 0) {
        filter.result[0] = orZero(before) + total;
      }
    }

    private static int orZero(Stretch<Integer> count) {
      return count.exists() ? count.total() : 0;
    }
  }
}
