package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * One group's share of a {@link FourierPass}: some columns, and the stages that transform them.
 *
 * @param length the elements in a column
 * @param width the length of a row if a column is really a small image, and else its length
 * @param piece how many of a column's elements shared memory holds at once
 * @param pitch the distance between columns in shared memory
 * @param radices one for each stage. A stage of radix 1 only moves data, so that neighbouring
 *     invocations touch neighbouring elements of memory.
 */
record FourierTile(
    int length, int width, int columns, int piece, int pitch, int invocations, Radices radices) {
  /** The values that an invocation is meant to hold, unless a radix is larger. */
  static final int USUAL_VALUES = 16;

  /** The most that it holds, in whole butterflies. */
  static final int MOST_VALUES = USUAL_VALUES + Registers.LARGEST_RADIX;

  /** A stage of an even radix from this one on leaves a gap for each so many elements. */
  static final int PADDED_RADIX = 8;

  /** This tile, as constants of a kernel. */
  FourierTile constant(Grid grid) {
    return new FourierTile(
        grid.constant(length),
        grid.constant(width),
        grid.constant(columns),
        grid.constant(piece),
        grid.constant(pitch),
        grid.constant(invocations),
        new Radices(grid.constant(radices.packed())));
  }
}
