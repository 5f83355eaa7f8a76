package dev.merapi.internal.copy;

import dev.merapi.internal.Threads;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads that help with large copies: one thread moves a fifth of what the bus can carry.
 *
 * <p>A job's owner copies too, so it never depends on these threads or queues behind another job.
 */
final class CopyThreads {
  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
  private static final int MOST_THREADS = Math.min(PROCESSORS - 1, 11);

  /** Waking a thread takes longer than copying a piece, so helpers outwait short gaps. */
  private static final long SPIN_NANOS = PROCESSORS > 4 ? 500_000 : 0;

  private static final ConcurrentLinkedQueue<Thread> SLEEPERS = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger STARTED = new AtomicInteger();

  /**
   * Oldest first. Changed in place under the class's lock: a helper that misses a job looks again.
   */
  private static final @Nullable CopyJob[] JOBS = new CopyJob[64];

  private static volatile int jobCount;

  private CopyThreads() {}

  static void share(CopyJob job) {
    add(job);
    recruit();
  }

  private static synchronized void add(CopyJob job) {
    int count = jobCount;
    if (count < JOBS.length) {
      JOBS[count] = job;
      jobCount = count + 1;
    }
  }

  static synchronized void withdraw(CopyJob job) {
    int count = jobCount;
    for (int i = 0; i < count; i++) {
      if (JOBS[i] == job) {
        System.arraycopy(JOBS, i + 1, JOBS, i, count - i - 1);
        JOBS[count - 1] = null;
        jobCount = count - 1;
        return;
      }
    }
  }

  private static void recruit() {
    Thread sleeper = SLEEPERS.poll();
    if (sleeper != null) {
      LockSupport.unpark(sleeper);
    } else if (STARTED.get() < MOST_THREADS && STARTED.getAndIncrement() < MOST_THREADS) {
      Threads.start("merapi-copy", CopyThreads::serve);
    }
  }

  private static @Nullable CopyJob findWork() {
    for (int i = 0, count = jobCount; i < count; i++) {
      CopyJob job = JOBS[i];
      if (job != null && job.hasUnclaimed()) {
        return job;
      }
    }
    return null;
  }

  private static void serve() {
    while (true) {
      // Each helper wakes two more, so that the owner pays for only one.
      if (findWork() != null) {
        recruit();
        recruit();
      }
      workUntilIdle();
      SLEEPERS.add(Thread.currentThread());
      if (findWork() == null) {
        Threads.park();
      }
      SLEEPERS.remove(Thread.currentThread());
    }
  }

  private static void workUntilIdle() {
    long lastBusy = System.nanoTime();
    while (true) {
      CopyJob job = findWork();
      if (job != null) {
        job.help();
        lastBusy = System.nanoTime();
      } else if (System.nanoTime() - lastBusy >= SPIN_NANOS) {
        return;
      } else {
        Thread.onSpinWait();
      }
    }
  }
}
