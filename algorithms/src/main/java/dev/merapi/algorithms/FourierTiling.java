package dev.merapi.algorithms;

import static dev.merapi.algorithms.FourierTile.PADDED_RADIX;
import static dev.merapi.algorithms.FourierTile.USUAL_VALUES;

import dev.merapi.kernel.GroupLimits;

/**
 * Chooses the tiles of transforms, for one device and one precision.
 *
 * @param partBytes the size of a real or an imaginary part
 */
record FourierTiling(GroupLimits limits, int partBytes) {
  /** Tiles of about this many elements let several groups share a multiprocessor. */
  private static final int USUAL_ELEMENTS = 2048;

  /** With more shared memory than this, before padding, a group has a multiprocessor to itself. */
  private static final int ROOMY_BYTES = 20_000;

  /** The bytes in all the banks of shared memory, and in a line of the cache. */
  private static final int LINE_BYTES = 128;

  /** Only this many adjacent bytes or more are read and written at full speed. */
  private static final int RUN_BYTES = 64;

  private static final int GROUP_MULTIPLE = 32;

  /** The most elements that a group's registers hold. */
  private int held() {
    return limits.invocations() * USUAL_VALUES;
  }

  /** The most elements that a group can exchange at once. */
  int capacity() {
    int parts = limits.sharedBytes() / partBytes;
    return Math.min(held(), parts * PADDED_RADIX / (PADDED_RADIX + 1) - LINE_BYTES);
  }

  private int elementsIn(int bytes) {
    return bytes / (2 * partBytes);
  }

  /** The longest column for a pass over these signals. */
  int longest(Signals signals) {
    int whole = Math.min(held(), limits.sharedBytes() / partBytes * 4 / 3);
    boolean fits = signals.stride() == 1 && signals.length() <= whole;
    // Runs of half the length cost less than one more pass.
    return fits ? whole : capacity() / elementsIn(RUN_BYTES / 2);
  }

  /**
   * Shapes a tile.
   *
   * @param readsAlong whether a column's inputs are adjacent in memory, and not those of a row
   * @param writesAlong the same for the outputs
   * @param twice whether a second transform follows the first
   */
  FourierTile tile(int length, int width, boolean readsAlong, boolean writesAlong, boolean twice) {
    Radices forth = Radices.splitting(width).then(Radices.splitting(length / width));
    // The second transform starts with the radix that the first ends with, which saves an exchange.
    Radices radices = twice ? forth.then(forth.reversed()) : forth;
    boolean gathers = readsAlong && width / radices.first() < elementsIn(RUN_BYTES);
    boolean scatters = writesAlong && length / radices.reversed().first() < elementsIn(RUN_BYTES);
    radices = Radices.of(gathers ? 1 : 0).then(radices).then(Radices.of(scatters ? 1 : 0));

    int largest = forth.largest();
    int values = forth.leastMultipleWithin(Math.max(USUAL_VALUES, largest));
    int banks = LINE_BYTES / partBytes;
    for (int columns = readsAlong ? filling(length, values) : abreast(length); ; columns /= 2) {
      int neighbours = readsAlong ? length / largest : Math.max(1, banks / columns);
      boolean crowds =
          columns * length * partBytes > ROOMY_BYTES && columns <= elementsIn(RUN_BYTES);
      // An image cannot go in pieces, and a whole convolution has no registers to spare for them.
      boolean halves = crowds && width == length && !(twice && readsAlong);
      // A little over half lets an odd radix take its inputs in two pieces too.
      int piece = Math.min(halves ? length * 9 / 16 : length, capacity());
      int pitch = pitch(piece, Integer.lowestOneBit(neighbours | banks));
      if (columns * pitch * partBytes <= limits.sharedBytes() && columns * length <= held()) {
        int invocations = invocations(columns * length, values);
        return new FourierTile(length, width, columns, piece, pitch, invocations, radices);
      }
    }
  }

  /** A number of columns that leaves few invocations idle, if each holds so many values. */
  private int filling(int length, int values) {
    int columns = Math.max(1, USUAL_ELEMENTS / length);
    return Math.max(columns, invocations(columns * length, values) * values / length);
  }

  /** A number of columns whose rows make long runs of memory. */
  private int abreast(int length) {
    return Integer.highestOneBit(Math.max(ROOMY_BYTES / partBytes / length, elementsIn(RUN_BYTES)));
  }

  /** An odd multiple of the invocations that are neighbours in a column, so that banks differ. */
  private static int pitch(int length, int neighbours) {
    return (Arguments.tiles(length + length / PADDED_RADIX, neighbours) | 1) * neighbours;
  }

  private int invocations(int elements, int values) {
    int rounded = Arguments.tiles(elements, values * GROUP_MULTIPLE) * GROUP_MULTIPLE;
    return Math.min(rounded, limits.invocations());
  }
}
