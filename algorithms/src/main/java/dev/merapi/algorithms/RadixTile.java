package dev.merapi.algorithms;

import dev.merapi.kernel.GroupLimits;

/**
 * The keys that a group sorts. The more they are, the longer the runs that it writes.
 *
 * @param group its invocations
 * @param keysEach the keys of one invocation
 */
record RadixTile(int group, int keysEach) {
  /** More keys than this would cost an invocation too many registers. */
  private static final int MOST_BYTES_EACH = 96;

  /** The shared memory of {@link RadixMover} beside the keys, for each invocation, rounded up. */
  private static final int BOOKKEEPING_BYTES_EACH = 52;

  /** Returns the largest tile, of keys with so many bits, that suits the device. */
  static RadixTile onDevice(int width) {
    GroupLimits limits = GroupLimits.ofDevice();
    int group = limits.invocations() >= 256 && limits.sharedBytes() >= 32 << 10 ? 256 : 128;
    int bytesEach =
        Math.min(MOST_BYTES_EACH, limits.sharedBytes() / group - BOOKKEEPING_BYTES_EACH);
    return new RadixTile(group, bytesEach * Byte.SIZE / width);
  }

  int keys() {
    return group * keysEach;
  }
}
