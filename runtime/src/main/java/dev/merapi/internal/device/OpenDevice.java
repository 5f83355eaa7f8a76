package dev.merapi.internal.device;

import dev.merapi.GpuException;

/**
 * An open device, and the owner of everything made on it.
 *
 * <p>A thread uses the device, or touches its mapped memory, only between {@link #enter} and {@link
 * #leave}. A device closes when it is lost or the JVM exits; nobody can enter after that, and it is
 * destroyed once the last user has left.
 */
public interface OpenDevice {
  /** The physical device. */
  Adapter adapter();

  /** The device's memory. */
  MemoryPools memory();

  /** The device's pipelines. */
  Pipelines pipelines();

  /** A lane for any commands. */
  Lane newComputeLane();

  /** A lane for copies alone. */
  Lane newTransferLane();

  /** Places for timestamps, on a device that has a {@link Adapter#nanosPerTick clock}. */
  Timestamps newTimestamps();

  /** Keeps the device from being destroyed until {@link #leave}, unless it is closed. */
  boolean tryEnter();

  /** As {@link #tryEnter}, but throws the reason if the device is closed. */
  void enter();

  /** Ends a use that {@link #enter} began, on any thread. */
  void leave();

  /** Whether the device is lost, or the JVM is exiting. */
  boolean isClosed();

  /** Throws the reason if the device is closed. */
  void checkOpen();

  /** Gives the device up for good. Its users notice when they next look. */
  void close(GpuException reason);
}
