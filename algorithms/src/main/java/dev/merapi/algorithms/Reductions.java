package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.function.BinaryOperator;

/** The reductions that a plain loop with {@code @Reduce} expresses. */
final class Reductions {
  private Reductions() {}

  @Kernel
  static <T> T sum(Numbers<T> values) {
    return Fallback.applies() ? JvmLoops.of(values).sum() : values.sum(values.length(), values);
  }

  /** Returns the one element that is left when {@code choice} has chosen from each pair. */
  @Kernel
  static <T> T pick(Object array, T identity, BinaryOperator<T> choice) {
    Numbers<T> values = Numbers.of(array);
    if (values.length() == 0) {
      throw new IllegalArgumentException("The array is empty");
    } else if (Fallback.applies()) {
      // The identity of a maximum is the negative one.
      return JvmLoops.of(values).extreme(values.sortKey(identity) < 0);
    }
    return values.reduce(values.length(), identity, values, choice);
  }

  @Kernel
  static <T> int indexOfExtreme(Object array, boolean greatest) {
    Numbers<T> values = Numbers.of(array);
    long reversal = greatest ? -1 : 0;
    if (Fallback.applies()) {
      return indexOfLeast(values, reversal);
    }
    @Reduce long least = Long.MAX_VALUE;
    @Reduce int index = 0;
    for (@Parallel int i = 0; i < values.length(); i++) {
      long key = values.sortKey(values.get(i)) ^ reversal;
      if (key < least) {
        least = key;
        index = i;
      }
    }
    return values.length() == 0 ? -1 : index;
  }

  private static <T> int indexOfLeast(Numbers<T> values, long reversal) {
    JvmLoops<T> loops = JvmLoops.of(values);
    int least = -1;
    for (int next = 0; next < values.length(); ) {
      least = next;
      next =
          loops.findBelow(least + 1, values.length(), reversal, values.sortKeyAt(least) ^ reversal);
    }
    return least;
  }
}
