package dev.merapi.algorithms;

import static dev.merapi.algorithms.Entries.DIGITS;
import static dev.merapi.algorithms.Entries.DIGIT_BITS;

import dev.merapi.Gpu;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Scratch;

/**
 * Cuts rows of candidates into parts, and keeps the k best of each.
 *
 * <p>A group finds the bound of its part by radix selection, in shared memory. A candidate's digits
 * are those of its key, reversed so that the best is the least, and then those of its index. So no
 * two are equal, and exactly k pass, whatever the timing.
 *
 * @param parts in a row. The last takes the remainder as well
 */
record Thinning<T>(Candidates<T> from, Numbers<T> kept, int[] keptIndices, int parts, int k) {
  /** A part is read several times, so it must stay in the cache. */
  private static final int PART = 8192;

  /** The loads that an invocation has under way at once. */
  private static final int LOADS = 8;

  private static final int INDEX_DIGITS = Integer.SIZE / DIGIT_BITS;

  /** The leading digits that the k-th best is known to have, and masks of them. */
  private record Bound(long key, long keyMask, int index, int indexMask) {
    boolean matches(long otherKey, int otherIndex) {
      return (otherKey & keyMask) == key && (otherIndex & indexMask) == index;
    }

    boolean admits(long otherKey, int otherIndex) {
      return Long.compareUnsigned(otherKey & keyMask, key) < 0
          || ((otherKey & keyMask) == key && (otherIndex & indexMask) <= index);
    }

    Bound with(int digit, int position) {
      int shift = shift(position);
      return position >= INDEX_DIGITS
          ? new Bound(key | (long) digit << shift, -1L << shift, 0, 0)
          : new Bound(key, keyMask, index | digit << shift, -1 << shift);
    }
  }

  @FunctionalInterface
  private interface Visitor<T> {
    void visit(T value, long key, int index);
  }

  /** Needs rows of at least k. */
  @Kernel(checked = false)
  static <T> Candidates<T> run(Candidates<T> from, int rows, int k) {
    int parts = Math.max(from.columns() / PART, 1);
    Numbers<T> kept = from.values().scratch(rows * parts * k);
    int[] indices = Scratch.ints(kept.length());
    Gpu.launch(new Thinning<>(from, kept, indices, parts, k)::thin, Groups.grid(rows * parts));
    return new Candidates<>(kept, indices, parts * k);
  }

  private static int shift(int position) {
    return (position >= INDEX_DIGITS ? position - INDEX_DIGITS : position) * DIGIT_BITS;
  }

  @Kernel(checked = false)
  private void thin(Grid grid) {
    int[] taken = grid.sharedInts(1);
    Bound bound = findBound(grid);
    forEach(
        grid,
        (value, key, index) -> {
          if (bound.admits(key, index)) {
            int place = grid.groupX() * k + Atomic.add(taken, 0, 1);
            kept.set(place, value);
            keptIndices[place] = index;
          }
        });
  }

  /** Stops as soon as all that match the bound are wanted. */
  private Bound findBound(Grid grid) {
    int[] bins = grid.sharedInts(DIGITS);
    int[] verdict = Scratch.sharedInts(grid, 2);
    Bound bound = new Bound(0, 0, 0, 0);
    int wanted = k;
    int position = INDEX_DIGITS + kept.width() / DIGIT_BITS;
    while (wanted > 0 && position > 0) {
      position--;
      count(grid, bound, position, bins);
      grid.sharedBarrier();
      choose(grid, bins, wanted, verdict);
      grid.sharedBarrier();
      bound = bound.with(verdict[0], position);
      wanted = verdict[1];
    }
    return bound;
  }

  private void count(Grid grid, Bound bound, int position, int[] bins) {
    forEach(
        grid,
        (value, key, index) -> {
          if (bound.matches(key, index)) {
            long digits = position >= INDEX_DIGITS ? key : index;
            Atomic.add(bins, (int) (digits >>> shift(position)) & (DIGITS - 1), 1);
          }
        });
  }

  /** Posts the next digit and how many that have it are wanted, or 0 for all. Clears the bins. */
  private static void choose(Grid grid, int[] bins, int wanted, int[] verdict) {
    int[] counts = new int[OwnDigits.count()];
    OwnDigits.forEach(grid, (own, digit) -> counts[own] = bins[digit]);
    int[] before = OwnDigits.sumsBefore(grid, counts);
    OwnDigits.forEach(
        grid,
        (own, digit) -> {
          bins[digit] = 0;
          int rest = wanted - before[own];
          if (rest > 0 && rest <= counts[own]) {
            verdict[0] = digit;
            verdict[1] = rest == counts[own] ? 0 : rest;
          }
        });
  }

  /** Visits this invocation's candidates. */
  private void forEach(Grid grid, Visitor<T> visitor) {
    int rowStart = grid.groupX() / parts * from.columns();
    int part = grid.groupX() % parts;
    int length = part == parts - 1 ? from.columns() - part * PART : PART;
    for (int first = grid.localX(); first < length; first += LOADS * Groups.size()) {
      Numbers<T> own = kept.allocate(LOADS);
      int[] indices = new int[LOADS];
      for (int load = 0; load < LOADS; load++) {
        int column = part * PART + Math.min(first + load * Groups.size(), length - 1);
        own.set(load, from.values().get(rowStart + column));
        indices[load] = from.index(rowStart, column);
      }
      for (int load = 0; load < LOADS; load++) {
        if (first + load * Groups.size() < length) {
          long key = own.unsignedKeyAt(load) ^ -1L >>> Long.SIZE - own.width();
          visitor.visit(own.get(load), key, indices[load]);
        }
      }
    }
  }
}
