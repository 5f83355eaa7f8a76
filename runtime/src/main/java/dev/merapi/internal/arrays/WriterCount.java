package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import java.util.concurrent.TimeUnit;

/**
 * The launches and copies that may be writing a device array, and the host's atomic updates that
 * wait for them to end. Every method needs the array's lock, which those that wait let go of.
 */
final class WriterCount {
  private static final long LEAST_PATIENCE_NANOS = 1_000_000;

  private final Object lock;
  private int writers;
  private int waiters;
  private long waitingSince;

  WriterCount(Object lock) {
    this.lock = lock;
  }

  boolean isZero() {
    return writers == 0;
  }

  void add() {
    writers++;
  }

  void remove() {
    if (--writers == 0 && waiters > 0) {
      lock.notifyAll();
    }
  }

  void awaitZero() {
    if (writers == 0) {
      return;
    }
    if (waiters++ == 0) {
      waitingSince = System.nanoTime();
    }
    try {
      while (writers > 0) {
        lock.wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GpuException("Interrupted while waiting for a launch that writes the array", e);
    } finally {
      waiters--;
      lock.notifyAll();
    }
  }

  /**
   * Lets those who wait go before a new writer, or overlapping launches would keep them out for
   * ever. Since the running writers may in turn wait for the caller, it gives up after as long as
   * the waiters have waited.
   */
  void giveWay() {
    if (waiters == 0) {
      return;
    }
    long start = System.nanoTime();
    long patience = Math.max(start - waitingSince, LEAST_PATIENCE_NANOS);
    try {
      for (long left = patience;
          waiters > 0 && left > 0;
          left = start + patience - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(lock, left);
      }
    } catch (InterruptedException e) {
      // The launch sees this, and stops.
      Thread.currentThread().interrupt();
    }
  }
}
