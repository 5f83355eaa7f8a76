package dev.merapi.algorithms;

import dev.merapi.kernel.GroupLimits;

/**
 * The keys that a group sorts at once. The more they are, the longer the runs that it writes.
 *
 * @param group its invocations
 * @param keysEach the keys of one invocation
 */
record RadixTile(int group, int keysEach) {
  /** Returns the tile for keys of so many bits that fits the device's shared memory. */
  static RadixTile onDevice(int width) {
    GroupLimits limits = GroupLimits.ofDevice();
    boolean isRoomy = limits.invocations() >= 256 && limits.sharedBytes() >= 32 << 10;
    return new RadixTile(isRoomy ? 256 : 128, 512 / width);
  }

  int keys() {
    return group * keysEach;
  }
}
