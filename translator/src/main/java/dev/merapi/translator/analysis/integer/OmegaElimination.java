package dev.merapi.translator.analysis.integer;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Pugh's Omega test, which solves linear equalities and inequalities exactly in integers.
 *
 * <p>A row is a constant and then a coefficient for each variable, and a point is 1 and then the
 * value of each. Equalities go by changes of variable, as in Euclid's algorithm. Variables then go
 * by Fourier-Motzkin elimination, and get their values on the way back. It throws {@link
 * ArithmeticException} if a number overflows or the budget runs out.
 */
final class OmegaElimination {
  /** The most rows that one problem may handle, which takes a few milliseconds. */
  private static final int BUDGET = 60_000;

  private final int width;
  private final IntegerSolver.Pick pick;
  private long budget = BUDGET;

  OmegaElimination(int width, IntegerSolver.Pick pick) {
    this.width = width;
    this.pick = pick;
  }

  void spend(long rows) {
    budget -= rows;
    if (budget < 0) {
      throw new ArithmeticException("too many constraints");
    }
  }

  /** A point at which the first rows are zero and the others not negative, or null if none is. */
  long @Nullable [] solve(List<long[]> zero, List<long[]> notNegative) {
    spend(1L + zero.size() + notNegative.size());
    List<long[]> equalities = new ArrayList<>();
    for (long[] row : zero) {
      long divisor = divisor(row);
      if (divisor == 0 ? row[0] != 0 : row[0] % divisor != 0) {
        return null;
      } else if (divisor != 0) {
        equalities.add(divided(row, divisor));
      }
    }
    return equalities.isEmpty() ? tighten(notNegative) : substitute(equalities, notNegative);
  }

  /** Removes the variable with the least coefficient, or else shrinks the others of its row. */
  private long @Nullable [] substitute(List<long[]> zero, List<long[]> notNegative) {
    long[] chosen = zero.get(0);
    int column = 0;
    for (int i = 1; i < width; i++) {
      if (chosen[i] != 0 && (column == 0 || Math.abs(chosen[i]) <= Math.abs(chosen[column]))) {
        column = i;
      }
    }
    long pivot = chosen[column];
    long[] replacement = new long[width];
    for (int i = 0; i < width; i++) {
      replacement[i] = -Math.floorDiv(Math.addExact(chosen[i], pivot / 2), pivot);
    }
    replacement[column] = Math.abs(pivot) == 1 ? 0 : 1;
    long[] point =
        solve(replaced(zero, column, replacement), replaced(notNegative, column, replacement));
    if (point != null) {
      point[column] = dot(replacement, point);
    }
    return point;
  }

  private List<long[]> replaced(List<long[]> rows, int column, long[] replacement) {
    List<long[]> result = new ArrayList<>(rows.size());
    for (long[] row : rows) {
      long[] changed = row;
      if (row[column] != 0) {
        changed = combined(1, row, row[column], replacement);
        changed[column] -= row[column];
      }
      result.add(changed);
    }
    return result;
  }

  /** Keeps the tightest of parallel rows, and looks at those that face each other. */
  private long @Nullable [] tighten(List<long[]> notNegative) {
    Map<LongBuffer, long[]> tightest = new LinkedHashMap<>();
    for (long[] row : notNegative) {
      long divisor = divisor(row);
      if (divisor == 0 && row[0] < 0) {
        return null;
      } else if (divisor != 0) {
        long[] reduced = divided(row, divisor);
        LongBuffer direction = direction(reduced);
        long[] rival = tightest.putIfAbsent(direction, reduced);
        if (rival != null && reduced[0] < rival[0]) {
          tightest.put(direction, reduced);
        }
      }
    }
    List<long[]> rows = new ArrayList<>(tightest.values());
    if (rows.isEmpty()) {
      long[] origin = new long[width];
      origin[0] = 1;
      return origin;
    }
    long[] narrowest = rows.get(0);
    long leastGap = Long.MAX_VALUE;
    long[] opposite = new long[width];
    LongBuffer oppositeDirection = direction(opposite);
    for (long[] row : rows) {
      for (int i = 1; i < width; i++) {
        opposite[i] = -row[i];
      }
      long[] facing = tightest.get(oppositeDirection);
      if (facing != null && Math.addExact(row[0], facing[0]) < leastGap) {
        narrowest = row;
        leastGap = row[0] + facing[0];
      }
    }
    return leastGap <= 0 ? slices(rows, narrowest, leastGap) : eliminate(rows, narrowest, leastGap);
  }

  /**
   * Projects one variable away.
   *
   * @param narrowest a row whose value is at most {@code gap}
   */
  private long @Nullable [] eliminate(List<long[]> rows, long[] narrowest, long gap) {
    int column = cheapest(rows);
    long[] point = tighten(shadow(rows, column, false));
    if (point == null || extend(point, rows, column)) {
      return point;
    }
    point = tighten(shadow(rows, column, true));
    if (point != null && extend(point, rows, column)) {
      return point;
    }
    // A solution outside the dark shadow lies close to one of the variable's lower bounds.
    long steepest = 1;
    for (long[] row : rows) {
      steepest = Math.max(steepest, -row[column]);
    }
    double splinters = 0;
    for (long[] row : rows) {
      splinters += Math.max(reach(row[column], steepest) + 1, 0);
    }
    if (gap < splinters) {
      return slices(rows, narrowest, gap);
    }
    for (long[] row : rows) {
      point = slices(rows, row, reach(row[column], steepest));
      if (point != null) {
        return point;
      }
    }
    return null;
  }

  /** How far above a lower bound with this coefficient such a solution can lie; -1 for no bound. */
  private static long reach(long coefficient, long steepest) {
    return coefficient <= 0 ? -1 : coefficient - 1 + Math.floorDiv(-coefficient, steepest);
  }

  /** Tries each value of a row from zero to {@code last}. */
  private long @Nullable [] slices(List<long[]> rows, long[] row, long last) {
    for (long value = 0; value <= last; value++) {
      long[] slice = row.clone();
      slice[0] = Math.subtractExact(row[0], value);
      long[] point = solve(List.of(slice), rows);
      if (point != null) {
        return point;
      }
    }
    return null;
  }

  /** The variable that makes the fewest rows, among those whose projection is exact if any is. */
  private int cheapest(List<long[]> rows) {
    int best = 0;
    double leastCost = Double.POSITIVE_INFINITY;
    for (int column = 1; column < width; column++) {
      int lower = 0;
      int upper = 0;
      long least = 0;
      long greatest = 0;
      for (long[] row : rows) {
        lower += row[column] > 0 ? 1 : 0;
        upper += row[column] < 0 ? 1 : 0;
        least = Math.min(least, row[column]);
        greatest = Math.max(greatest, row[column]);
      }
      double cost = (double) lower * upper + 1e6 * Math.max(Math.min(greatest, -least) - 1, 0);
      if (lower + upper > 0 && cost <= leastCost) {
        best = column;
        leastCost = cost;
      }
    }
    return best;
  }

  /** The rows that leave room for a real value of a variable, or if dark surely for an integer. */
  private List<long[]> shadow(List<long[]> rows, int column, boolean dark) {
    List<long[]> shadow = new ArrayList<>();
    for (long[] lower : rows) {
      if (lower[column] == 0) {
        shadow.add(lower);
      }
      for (int i = 0; lower[column] > 0 && i < rows.size(); i++) {
        long[] upper = rows.get(i);
        if (upper[column] < 0) {
          spend(1);
          long[] row = combined(-upper[column], lower, lower[column], upper);
          long margin = dark ? Math.multiplyExact(-upper[column] - 1, lower[column] - 1) : 0;
          row[0] = Math.subtractExact(row[0], margin);
          shadow.add(row);
        }
      }
    }
    spend(rows.size());
    return shadow;
  }

  /** Gives a variable a value that meets the rows at this point, if it has one. */
  private boolean extend(long[] point, List<long[]> rows, int column) {
    point[column] = 0;
    long low = Long.MIN_VALUE;
    long high = Long.MAX_VALUE;
    for (long[] row : rows) {
      if (row[column] > 0) {
        low = Math.max(low, -Math.floorDiv(dot(row, point), row[column]));
      } else if (row[column] < 0) {
        high = Math.min(high, Math.floorDiv(dot(row, point), -row[column]));
      }
    }
    if (low == Long.MIN_VALUE || high == Long.MAX_VALUE) {
      point[column] = low == Long.MIN_VALUE ? high : low;
    } else {
      point[column] =
          switch (pick) {
            case LOW -> low;
            case MIDDLE -> low + Math.subtractExact(high, low) / 2;
            case HIGH -> high;
          };
    }
    return low <= high;
  }

  static long dot(long[] row, long[] point) {
    long sum = 0;
    for (int i = 0; i < row.length; i++) {
      sum = Math.addExact(sum, Math.multiplyExact(row[i], point[i]));
    }
    return sum;
  }

  private long[] combined(long a, long[] first, long b, long[] second) {
    long[] row = new long[width];
    for (int i = 0; i < width; i++) {
      row[i] = Math.addExact(Math.multiplyExact(a, first[i]), Math.multiplyExact(b, second[i]));
    }
    return row;
  }

  /** The coefficients, as a key. */
  private LongBuffer direction(long[] row) {
    return LongBuffer.wrap(row, 1, width - 1);
  }

  /** The greatest common divisor of the coefficients. */
  private long divisor(long[] row) {
    long divisor = 0;
    for (int i = 1; i < width && divisor != 1; i++) {
      for (long rest = Math.absExact(row[i]); rest != 0; ) {
        long remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
      }
    }
    return divisor;
  }

  private long[] divided(long[] row, long divisor) {
    if (divisor == 1) {
      return row;
    }
    long[] result = new long[width];
    for (int i = 0; i < width; i++) {
      result[i] = Math.floorDiv(row[i], divisor);
    }
    return result;
  }
}
