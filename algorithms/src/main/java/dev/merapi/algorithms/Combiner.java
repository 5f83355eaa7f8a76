package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Subgroup;
import java.util.function.BinaryOperator;

/**
 * Applies an associative operator across a subgroup or a group.
 *
 * <p>It keeps the order of operands, groups them the same way on every run, and needs no identity:
 * the operator sees only the totals of neighbouring stretches of real elements.
 *
 * @param type any array of the elements' type
 */
record Combiner<T>(Numbers<T> type, BinaryOperator<T> operator) {
  /** The total of a stretch of elements, which means nothing unless there are any. */
  record Stretch<T>(boolean exists, T total) {}

  /** What comes before a subgroup in its group, and the total of the whole group. */
  record Share<T>(Stretch<T> before, T groupTotal) {}

  /** A kernel of its own, so that the caller's operator keeps its bounds checks. */
  @Kernel
  T apply(T left, T right) {
    return operator.apply(left, right);
  }

  Stretch<T> nothing() {
    return new Stretch<>(false, type.zero());
  }

  Stretch<T> append(Stretch<T> left, T right) {
    return new Stretch<>(true, left.exists ? apply(left.total, right) : right);
  }

  Stretch<T> join(Stretch<T> left, Stretch<T> right) {
    return right.exists ? append(left, right.total) : left;
  }

  /** Returns the total through this lane, where only so many lanes have a value. */
  T scanLanes(Subgroup subgroup, T value, int lanes) {
    T total = value;
    // Sklansky's scheme: the upper half of each span takes in the total of the lower half.
    for (int level = 0; level < Integer.numberOfTrailingZeros(subgroup.size()); level++) {
      int upperHalf = subgroup.lane() & -1 << level;
      T lower = shuffle(subgroup, total, upperHalf - 1);
      if ((subgroup.lane() & 1 << level) != 0) {
        total = upperHalf < lanes ? apply(lower, total) : lower;
      }
    }
    return total;
  }

  /** Moves halves, since not every device moves 64 bits between lanes. */
  T shuffle(Subgroup subgroup, T value, int lane) {
    long bits = type.toBits(value);
    long high = type.width() > Integer.SIZE ? subgroup.shuffle((int) (bits >> 32), lane) : 0;
    return type.fromBits(high << 32 | Integer.toUnsignedLong(subgroup.shuffle((int) bits, lane)));
  }

  /** Combines the totals that the last lanes of so many subgroups hold. All must call it. */
  Share<T> acrossSubgroups(Grid grid, T subgroupTotal, int subgroups) {
    Subgroup subgroup = grid.subgroup();
    Numbers<T> totals = type.shareScratch(grid, subgroup.count());
    if (subgroup.lane() == subgroup.size() - 1) {
      totals.set(subgroup.index(), subgroupTotal);
    }
    grid.sharedBarrier();
    T total = totals.get(0);
    T before = total;
    for (int other = 1; other < subgroup.count(); other++) {
      before = other <= subgroup.index() ? total : before;
      T next = totals.get(other);
      total = other < subgroups ? apply(total, next) : total;
    }
    return new Share<>(new Stretch<>(subgroup.index() > 0, before), total);
  }
}
