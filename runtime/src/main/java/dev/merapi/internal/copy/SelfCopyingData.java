package dev.merapi.internal.copy;

/**
 * Elements on the host that copy themselves, where a bulk copy of an array will not do. Several
 * threads may copy different ranges at once.
 */
interface SelfCopyingData {
  /** Copies {@code count} elements, from index {@code from}, to an address. */
  void toNative(int from, int count, long address);

  /** Copies {@code count} elements from an address to index {@code from}. */
  void fromNative(int from, int count, long address);
}
