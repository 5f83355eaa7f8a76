package dev.merapi.internal.capture;

import dev.merapi.GpuException;
import java.util.concurrent.Semaphore;

/** Keeps the copies that queued calls hold within a quarter of the heap. */
final class CaptureBudget {
  /** A semaphore counts in ints. */
  private static final int UNIT_BYTES = 1024;

  private static final int UNITS =
      (int) Math.min(Runtime.getRuntime().maxMemory() / 4 / UNIT_BYTES, Integer.MAX_VALUE);
  private static final Semaphore FREE = new Semaphore(UNITS, true);

  private CaptureBudget() {}

  /** Waits until earlier calls have left room for some bytes, unless there never can be room. */
  static boolean reserve(long bytes) {
    if (bytes / UNIT_BYTES > UNITS) {
      return false;
    }
    int units = (int) (bytes / UNIT_BYTES);
    try {
      if (units > 0 && !FREE.tryAcquire(units)) {
        FREE.acquire(units);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GpuException("Interrupted while waiting for room in the queue", e);
    }
  }

  static void release(long bytes) {
    if (bytes >= UNIT_BYTES) {
      FREE.release((int) (bytes / UNIT_BYTES));
    }
  }
}
