package dev.merapi.internal.jvm;

import dev.merapi.kernel.Op;
import java.lang.reflect.Array;
import java.util.List;

/** How the parts of a split loop accumulate into locals, which are boxed and indexed by slot. */
sealed interface Reduction {
  /** Gives a part other than the first its starting value. */
  void start(Object[] locals);

  /** Adds a part's result to that of the parts before it. */
  void merge(Object[] total, Object[] part);

  /** A number, or each element of an array, that is combined with one operation. */
  record Folding(int local, Op operation) implements Reduction {
    @Override
    public void start(Object[] locals) {
      if (locals[local] instanceof Number number) {
        locals[local] = identity(number);
      } else if (locals[local] != null) {
        Object array = locals[local];
        locals[local] = Array.newInstance(array.getClass().componentType(), Array.getLength(array));
        for (int index = 0; index < Array.getLength(array); index++) {
          Array.set(locals[local], index, identity(element(array, index)));
        }
      }
    }

    @Override
    public void merge(Object[] total, Object[] part) {
      if (total[local] instanceof Number number) {
        total[local] = operation.apply(number, (Number) part[local]);
      } else if (total[local] != null) {
        for (int index = 0; index < Array.getLength(total[local]); index++) {
          Number partial = element(part[local], index);
          // Another thread may own an element that the loop left alone.
          if (!partial.equals(identity(partial))) {
            Array.set(total[local], index, operation.apply(element(total[local], index), partial));
          }
        }
      }
    }

    private Number identity(Number sample) {
      // Only the negative zero leaves every floating-point sum as it is.
      return operation == Op.ADD
          ? Op.MUL.apply(operation.identity(sample), -1)
          : operation.identity(sample);
    }

    private static Number element(Object array, int index) {
      return (Number) Array.get(array, index);
    }
  }

  /**
   * {@code if (candidate test best) { best = candidate; companion = ...; }}. Every part starts from
   * the values before the loop.
   *
   * @param sign -1 if the source names the best first, and 1 if the candidate
   */
  record Selection(int best, JumpTest test, int sign, List<Integer> companions)
      implements Reduction {
    @Override
    public void start(Object[] locals) {}

    @Override
    public void merge(Object[] total, Object[] part) {
      if (test.holds(sign * compare((Number) part[best], (Number) total[best]))) {
        total[best] = part[best];
        companions.forEach(companion -> total[companion] = part[companion]);
      }
    }

    private static int compare(Number a, Number b) {
      if (a instanceof Long) {
        return Long.compare(a.longValue(), b.longValue());
      }
      return a.doubleValue() < b.doubleValue() ? -1 : a.doubleValue() > b.doubleValue() ? 1 : 0;
    }
  }
}
