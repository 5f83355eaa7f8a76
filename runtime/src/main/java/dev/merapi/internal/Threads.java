package dev.merapi.internal;

import java.util.concurrent.locks.LockSupport;

/** Starts the engine's background threads, and lets threads wait. */
public final class Threads {
  private Threads() {}

  /** Starts a daemon. */
  public static Thread start(String name, Runnable task) {
    Thread thread = Daemons.create(name, task);
    thread.start();
    return thread;
  }

  /** Lets another thread have the processor, or another virtual thread the carrier. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  public static void giveWay() {
    Thread.yield();
  }

  /**
   * Sleeps until woken. A stray interrupt is dropped, or it would end every later sleep at once.
   */
  public static void park() {
    LockSupport.park();
    Thread.interrupted();
  }
}
