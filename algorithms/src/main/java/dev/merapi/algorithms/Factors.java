package dev.merapi.algorithms;

/** How the length of a transform splits into those of shorter ones. */
final class Factors {
  private Factors() {}

  /** Whether every prime factor of n can be a radix. */
  static boolean isSmooth(int n) {
    int rest = n;
    for (int divisor = 2; divisor <= Registers.LARGEST_RADIX; divisor++) {
      while (rest % divisor == 0) {
        rest /= divisor;
      }
    }
    return rest == 1;
  }

  /**
   * The first of a few factors of n, which are about equal and at most the limit. No prime factor
   * may exceed that.
   */
  static int first(int n, int limit) {
    for (int count = 1; ; count++) {
      int first = 0;
      int rest = n;
      for (int left = count; left > 0; left--) {
        // The margin keeps an exact root from being rounded up.
        int factor = (int) Math.ceil(Math.pow(rest, 1.0 / left) - 1e-6);
        while (factor <= limit && rest % factor != 0) {
          factor++;
        }
        if (factor > limit) {
          break;
        }
        first = left == count ? factor : first;
        rest /= factor;
      }
      if (rest == 1) {
        return first;
      }
    }
  }

  /** Rounds up, by at most a quarter, to a power of two times 1, 3 or 5. */
  static int roundUp(int n) {
    int unit = Math.max(1, Integer.highestOneBit(n) / 4);
    int units = Arguments.tiles(n, unit);
    return (units == 7 ? 8 : units) * unit;
  }
}
