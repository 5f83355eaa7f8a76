package dev.merapi.kernel;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The primitive operations across lanes, as the JVM runs them. On a GPU each is one instruction,
 * and the boxing disappears.
 */
final class Lanes {
  private Lanes() {}

  static Int4 ballot(Subgroup subgroup, boolean condition) {
    @Nullable Object[] votes = gather(subgroup, condition);
    int[] words = new int[4];
    for (int lane = 0; lane < votes.length; lane++) {
      if (Objects.equals(votes[lane], true)) {
        words[lane >> 5] |= 1 << lane;
      }
    }
    return Int4.load(words, 0);
  }

  static <T> T first(Subgroup subgroup, T value) {
    for (T other : gather(subgroup, value)) {
      if (other != null) {
        return other;
      }
    }
    return value;
  }

  static <T> T shuffle(Subgroup subgroup, T value, int lane) {
    return Objects.requireNonNullElse(gather(subgroup, value)[lane], value);
  }

  static <T> T shuffleXor(Subgroup subgroup, T value, int mask) {
    return shuffle(subgroup, value, subgroup.lane() ^ mask);
  }

  static <T extends Number> T reduce(Subgroup subgroup, Op op, T value) {
    return combine(subgroup, op, value, 0, subgroup.size());
  }

  static <T extends Number> T inclusiveScan(Subgroup subgroup, Op op, T value) {
    return combine(subgroup, op, value, 0, subgroup.lane() + 1);
  }

  static <T extends Number> T exclusiveScan(Subgroup subgroup, Op op, T value) {
    return combine(subgroup, op, value, 0, subgroup.lane());
  }

  static <T extends Number> T clusteredReduce(Subgroup subgroup, Op op, T value, int clusterSize) {
    int from = subgroup.lane() & -clusterSize;
    return combine(subgroup, op, value, from, from + clusterSize);
  }

  @SuppressWarnings("unchecked") // An Op keeps the type of its operands.
  private static <T extends Number> T combine(Subgroup subgroup, Op op, T value, int from, int to) {
    @Nullable Object[] values = gather(subgroup, (Object) value);
    Number total = null;
    for (int lane = from; lane < to; lane++) {
      if (values[lane] instanceof Number next) {
        total = total == null ? next : op.apply(total, next);
      }
    }
    return (T) (total == null ? op.identity(value) : total);
  }

  @SuppressWarnings("unchecked") // Lanes that execute one operation contribute one type.
  private static <T> @Nullable T[] gather(Subgroup subgroup, T value) {
    return (T[]) subgroup.grid().point().gather(value);
  }
}
