package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * How a product of halves is shared among groups.
 *
 * @param rows of a group's part of the result, counted in the hardware's matrices: 1, 2, 4 or 8
 * @param columns likewise
 * @param steps how many matrices deep the strips are that a group stages
 * @param parts into how many the sum is cut, a power of two; each has groups of its own
 * @param partLength the terms in each part, in whole strips
 */
record HalfTiling(int rows, int columns, int steps, int parts, int partLength) {
  /** The most matrices that a subgroup sums in each direction. */
  static final int BLOCK = 4;

  /** So many of the largest tiles fill a large device, and four times as many smaller ones. */
  private static final int ENOUGH_TILES = 128;

  /** Fewer strips do not repay the combining of a part. */
  private static final int SHORTEST_PART = 16;

  /** Chooses for hardware whose matrices have this side. */
  static HalfTiling of(Product p, int side) {
    boolean large =
        Math.min(p.m(), p.n()) > BLOCK * side && tiles(p, 2 * BLOCK * side) >= ENOUGH_TILES;
    int rows = large ? 2 * BLOCK : span(p.m(), side);
    int columns = large ? 2 * BLOCK : span(p.n(), side);
    int steps = large || p.k() <= 2 * side ? 2 : 4;
    int strips = Arguments.tiles(p.k(), steps * side);
    long room = large ? 1 : 4 * ENOUGH_TILES / tiles(p, BLOCK * side);
    int parts = Integer.highestOneBit((int) Math.max(1, Math.min(room, strips / SHORTEST_PART)));
    return new HalfTiling(
        rows, columns, steps, parts, Arguments.tiles(strips, parts) * steps * side);
  }

  private static long tiles(Product p, int span) {
    return (long) p.batches() * Arguments.tiles(p.m(), span) * Arguments.tiles(p.n(), span);
  }

  private static int span(int extent, int side) {
    return extent <= side ? 1 : extent <= 2 * side ? 2 : BLOCK;
  }

  /** Returns the same, with the sizes of a group's work as constants of its code. */
  HalfTiling in(Grid g) {
    return new HalfTiling(
        g.constant(rows), g.constant(columns), g.constant(steps), parts, partLength);
  }

  int subgroupsDown() {
    return rows < BLOCK ? 1 : 2;
  }

  int subgroupsAcross() {
    return columns < BLOCK ? 1 : 2;
  }

  int subgroups() {
    return subgroupsDown() * subgroupsAcross();
  }
}
