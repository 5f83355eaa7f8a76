package dev.merapi.internal.queue;

import dev.merapi.internal.Daemons;
import dev.merapi.internal.Threads;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.failure.ReportingFuture;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes the futures of queued calls, in order, on a thread that is not a queue's.
 *
 * <p>Completing a future runs its dependent stages, which may wait for anything, a later future
 * included. So a watchdog gives the job to a new thread whenever a stage holds up other futures.
 * The old thread ends when its stage does.
 */
public final class Completions {
  private record Ready(CompletableFuture<?> future, Runnable publisher, boolean hasStages) {}

  /** So many frames of {@link CompletableFuture} on a stack show stages that nest. */
  private static final int NESTED_FRAMES = 64;

  /** While calls keep ending the thread polls, so that a queue need not pay to wake it. */
  private static final long LEAST_POLL_NANOS = 200_000;

  /** Each poll costs as much as several calls, so they grow rarer while no stage needs them. */
  private static final long MOST_POLL_NANOS = 1_600_000;

  private static final int IDLE_POLLS = 10;
  private static final long WATCH_NANOS = 1_000_000;
  private static final long STAGELESS_WATCH_NANOS = 10_000_000;

  /** A stage that seems to be running may be spinning or reading a socket. */
  private static final int RUNNING_PATIENCE = 100;

  private static final int BLOCKED_PATIENCE = 2;

  /** The more stages are stuck, the more slowly threads are added, up to this patience. */
  private static final int MOST_BLOCKED_PATIENCE = 10;

  private static final int THREADS_PER_PATIENCE = 16;

  private static final ConcurrentLinkedQueue<Ready> BACKLOG = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger WITH_STAGES = new AtomicInteger();
  private static final AtomicInteger THREADS = new AtomicInteger();
  private static volatile Completer current = new Completer();
  private static volatile boolean isWatchdogAsleep;
  private static final Thread WATCHDOG;

  static {
    current.thread.start();
    WATCHDOG = Daemons.create("merapi-complete-watchdog", Completions::watch);
    WATCHDOG.start();
  }

  private static final class Completer implements Runnable {
    final Thread thread = Daemons.create("merapi-complete", this);
    final AtomicInteger completed = new AtomicInteger();
    volatile boolean isInStage;
    volatile boolean isAsleep;
    private long pollNanos = LEAST_POLL_NANOS;

    @Override
    public void run() {
      THREADS.incrementAndGet();
      for (int idlePolls = 0; current == this; ) {
        if (completeNext()) {
          idlePolls = 0;
        } else if (idlePolls++ < IDLE_POLLS) {
          LockSupport.parkNanos(pollNanos);
          pollNanos = Math.min(pollNanos + pollNanos / 8, MOST_POLL_NANOS);
        } else {
          isAsleep = true;
          if (BACKLOG.isEmpty()) {
            Threads.park();
          }
          isAsleep = false;
          idlePolls = 0;
          pollNanos = LEAST_POLL_NANOS;
        }
      }
      THREADS.decrementAndGet();
    }

    private boolean completeNext() {
      Ready next = BACKLOG.poll();
      if (next == null) {
        return false;
      }
      if (next.future().getNumberOfDependents() > 0) {
        pollNanos = LEAST_POLL_NANOS;
      }
      isInStage = true;
      next.publisher().run();
      isInStage = false;
      // One stage's interrupt is not meant for the next.
      Thread.interrupted();
      if (next.hasStages()) {
        WITH_STAGES.decrementAndGet();
      }
      completed.incrementAndGet();
      return true;
    }
  }

  private Completions() {}

  /** Has a future completed, whose call has ended. */
  static void add(CallFuture future) {
    add(future, future::publish);
  }

  private static void add(CompletableFuture<?> future, Runnable publisher) {
    boolean hasStages = future.getNumberOfDependents() > 0;
    if (hasStages) {
      WITH_STAGES.incrementAndGet();
    }
    BACKLOG.add(new Ready(future, publisher, hasStages));
    Completer completer = current;
    if (hasStages || completer.isAsleep) {
      LockSupport.unpark(completer.thread);
    }
    if (isWatchdogAsleep) {
      LockSupport.unpark(WATCHDOG);
    }
  }

  /**
   * Returns the future of a call that ended inside {@code submit}. A stage of a complete future
   * runs at once, so stages that each submit the next call would overflow the stack. Once they nest
   * deeply, the future is completed from another thread instead.
   */
  public static CompletableFuture<?> ofEndedCall(
      @Nullable Object value, @Nullable Failure failure) {
    CompletableFuture<@Nullable Object> future = new ReportingFuture<>(true);
    Runnable publisher =
        failure == null
            ? () -> future.complete(value)
            : () -> future.completeExceptionally(failure.forFuture());
    if (StackWalker.getInstance().walk(Completions::isNested)) {
      add(future, publisher);
    } else {
      publisher.run();
    }
    return future;
  }

  private static boolean isNested(Stream<StackWalker.StackFrame> frames) {
    return frames
        .filter(frame -> frame.getClassName().equals(CompletableFuture.class.getName()))
        .skip(NESTED_FRAMES)
        .findAny()
        .isPresent();
  }

  /** Does not leave the backlog to the next poll, since somebody has begun to wait for it. */
  static void hurry() {
    LockSupport.unpark(current.thread);
  }

  /** Whether this thread may complete a future itself, without overtaking an earlier stage. */
  static boolean mayBypass() {
    return WITH_STAGES.get() == 0 || Thread.currentThread() == current.thread;
  }

  private static void watch() {
    int stalls = 0;
    while (true) {
      Completer completer = current;
      int before = completer.completed.get();
      boolean hasStages = completer.isInStage || WITH_STAGES.get() > 0;
      LockSupport.parkNanos(hasStages ? WATCH_NANOS : STAGELESS_WATCH_NANOS);
      if (completer.completed.get() != before) {
        stalls = 0;
      } else if (BACKLOG.isEmpty()) {
        stalls = 0;
        isWatchdogAsleep = true;
        if (BACKLOG.isEmpty()) {
          Threads.park();
        }
        isWatchdogAsleep = false;
      } else if (++stalls >= patience(completer)) {
        stalls = 0;
        replace();
      }
    }
  }

  /** How many looks without progress show that a thread is stuck. */
  private static int patience(Completer completer) {
    return !completer.isInStage || completer.thread.getState() == Thread.State.RUNNABLE
        ? RUNNING_PATIENCE
        : Math.min(BLOCKED_PATIENCE + THREADS.get() / THREADS_PER_PATIENCE, MOST_BLOCKED_PATIENCE);
  }

  private static void replace() {
    Completer stuck = current;
    try {
      current = new Completer();
      current.thread.start();
      LockSupport.unpark(stuck.thread);
    } catch (OutOfMemoryError e) {
      // No thread can be had just now. The backlog stalls again, and so this is tried again.
    }
  }
}
