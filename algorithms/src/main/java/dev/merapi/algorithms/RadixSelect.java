package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/**
 * Finds the key of a rank one digit at a time, the highest first, by counting the digits of the
 * keys that agree with it so far. It moves nothing.
 */
final class RadixSelect {
  /** So 32 bits take three passes, and the counts still fit any device's shared memory. */
  private static final int DIGIT_BITS = 11;

  private static final int DIGITS = 1 << DIGIT_BITS;

  private RadixSelect() {}

  static int rank(double fraction, int length) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException("A quantile's fraction is from 0 to 1, not " + fraction);
    } else if (length == 0) {
      throw new IllegalArgumentException("The array is empty");
    }
    return (int) (fraction * (length - 1));
  }

  @Kernel
  static <T> T run(Numbers<T> values, int rank) {
    if (rank < 0 || rank >= values.length()) {
      throw new IllegalArgumentException(
          "There is no rank " + rank + " among " + values.length() + " elements");
    } else if (Fallback.applies()) {
      Numbers<T> sorted = values.copy();
      JvmLoops.of(sorted).sort();
      return sorted.get(rank);
    }
    long key = 0;
    long known = 0;
    int left = rank;
    for (int top = values.width(); top > 0; top -= DIGIT_BITS) {
      int shift = Math.max(top - DIGIT_BITS, 0);
      int[] counts = new int[DIGITS];
      count(values, key, known, shift, counts);
      Scans.prefixSum(counts);
      @Reduce int digit = 0;
      @Reduce int below = 0;
      for (@Parallel int lower = 0; lower < DIGITS; lower++) {
        if (counts[lower] <= left) {
          digit++;
          below = Math.max(below, counts[lower]);
        }
      }
      left -= below;
      key |= (long) digit << shift;
      known = -1L << shift;
    }
    return values.fromUnsignedKey(key);
  }

  private static <T> void count(
      Numbers<T> values, long key, long known, int shift, @Reduce int[] counts) {
    for (@Parallel int i = 0; i < values.length(); i++) {
      long own = values.unsignedKeyAt(i);
      if ((own & known) == key) {
        counts[(int) (own >>> shift) & (DIGITS - 1)]++;
      }
    }
  }
}
