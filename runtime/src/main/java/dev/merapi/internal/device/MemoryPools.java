package dev.merapi.internal.device;

/**
 * A device's memory, by what it is good for.
 *
 * @param local the fastest for shaders; the host reaches it only where memory is unified
 * @param shared fast for shaders and mapped, but scarce, and slow for the host to read
 * @param host the host's own memory, which shaders and copies reach over the bus
 * @param isUnified whether the host reaches {@code local} as fast as its own memory
 */
public record MemoryPools(MemoryPool local, MemoryPool shared, MemoryPool host, boolean isUnified) {

  /** Gives every empty block back to the driver. */
  public void trim() {
    local.trim();
    shared.trim();
    host.trim();
  }

  /** Destroys every block, as the device is destroyed. */
  public void destroy() {
    local.destroy();
    shared.destroy();
    host.destroy();
  }
}
