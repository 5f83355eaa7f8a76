package dev.merapi.internal.device;

import org.jspecify.annotations.Nullable;

/**
 * One allocation of the driver's.
 *
 * @param memory the driver's handle of the allocation
 * @param buffer the driver's handle of a buffer over all of it, which commands name
 * @param hostAddress where it is mapped, or 0
 */
public record Block(long memory, long buffer, long size, long deviceAddress, long hostAddress) {
  /** Where a {@link MemoryPool} gets its blocks: one kind of a device's memory. */
  public interface Source {
    /** A new block, or null if the driver has no room for it. */
    @Nullable Block allocate(long size);

    /** Gives a block back to the driver. */
    void destroy(Block block);

    /** The size of the largest block that the driver can make. */
    long largestBlock();

    /** Whether the host reads this memory as fast as its own. */
    boolean isCached();
  }
}
