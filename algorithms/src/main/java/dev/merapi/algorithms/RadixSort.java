package dev.merapi.algorithms;

/** A stable sort by one byte of the key at a time, the lowest first. */
final class RadixSort {
  /** Up to this length, larger tiles would be too few for a large device. */
  private static final int MODERATE = 1 << 21;

  /** From this length it pays to wait and see whether any passes can be left out. */
  private static final int WORTH_A_LOOK = 1 << 22;

  private RadixSort() {}

  static <K, V> void run(Entries<K, V> entries) {
    int steps = entries.length() <= MODERATE ? SortTiling.SOME_STEPS : SortTiling.MANY_STEPS;
    RadixPass<K, V> pass = new RadixPass<>(SortTiling.of(entries, steps));
    Entries<K, V> from = entries;
    Entries<K, V> to = entries.scratch(entries.length());
    int needed = -1;
    for (int position = 0; position < entries.positions(); position++) {
      boolean looks = position == 0 && entries.length() >= WORTH_A_LOOK;
      if ((needed >> position & 1) != 0) {
        pass.run(from, to, position, looks);
        Entries<K, V> spare = from;
        from = to;
        to = spare;
      }
      if (looks) {
        needed = evenInNumber(pass.varyingPositions() | 1);
      }
    }
  }

  /** Adds a position if need be, so that the entries end in the caller's arrays. */
  private static int evenInNumber(int positions) {
    return Integer.bitCount(positions) % 2 == 0 ? positions : positions | positions + 1;
  }
}
