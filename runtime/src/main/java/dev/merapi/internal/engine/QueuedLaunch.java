package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The future of a {@link QueuedCall}, and the call's place in a {@link CallQueue}. */
final class QueuedLaunch extends CompletableFuture<@Nullable Object> {
  private static final Object[] NO_ARRAYS = {};

  final CallQueue queue;

  /** Counts from 1, in the order of submission. */
  long number;

  /** What went wrong before the call's turn came to be settled. */
  @Nullable Throwable earlyFailure;

  /** The {@link Operands#root roots} of the arrays that the call uses, the written ones first. */
  private volatile Object[] arrays;

  private final int writtenCount;
  private @Nullable QueuedCall call;
  private @Nullable Launch launch;
  private boolean isCommitted;

  /** How many calls had been submitted when this one was cancelled, or 0. */
  private volatile long cancelledAt;

  private volatile boolean isSettled;
  private volatile @Nullable Failure failure;
  private volatile @Nullable CountDownLatch sleepers;

  QueuedLaunch(CallQueue queue, QueuedCall call) {
    this.queue = queue;
    this.call = call;
    writtenCount = countArrays(call.writes());
    Object[] roots = new Object[writtenCount + countArrays(call.reads())];
    putRoots(call.writes(), roots, 0);
    putRoots(call.reads(), roots, writtenCount);
    arrays = roots;
  }

  private static int countArrays(@Nullable Object[] references) {
    int count = 0;
    for (Object reference : references) {
      count += reference == null ? 0 : 1;
    }
    return count;
  }

  private static void putRoots(@Nullable Object[] references, Object[] roots, int start) {
    int index = start;
    for (Object reference : references) {
      if (reference != null) {
        roots[index++] = Operands.root(reference);
      }
    }
  }

  Object[] arrays() {
    return arrays;
  }

  int writtenCount() {
    return writtenCount;
  }

  QueuedCall call() {
    return Objects.requireNonNull(call);
  }

  /** Whether finishing the call would not have to wait for the device. */
  boolean hasEnded() {
    return launch == null || earlyFailure != null || launch.hasLeftDevice();
  }

  Launch launch() {
    return Objects.requireNonNull(launch);
  }

  /** Lets {@link #cancel} stop a launch, until it is about to end. */
  synchronized void attach(Launch running) {
    launch = running;
    if (cancelledAt > 0) {
      throw new CancellationException();
    }
  }

  /** Passes the point after which the call cannot be cancelled. */
  private synchronized void commit() {
    isCommitted = true;
  }

  /** Ends the launch, and returns the call's value or throws why there is none. */
  @Nullable Object finish() throws Throwable {
    if (earlyFailure != null) {
      throw earlyFailure;
    }
    launch().awaitDevice();
    commit();
    if (cancelledAt > 0) {
      throw new CancellationException();
    }
    launch().collect();
    return call().result();
  }

  /** Ends the launch, if there is one that has not ended. */
  void abort() {
    commit();
    if (launch != null) {
      launch.abort();
    }
  }

  /** What the application should see for something that was thrown. */
  Throwable explain(Throwable thrown) {
    try {
      return thrown instanceof KernelFault fault ? call().explain(fault) : thrown;
    } catch (RuntimeException | Error e) {
      return e;
    }
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    synchronized (this) {
      if (isCommitted) {
        return isCancelled();
      }
      cancelledAt = queue.submitted();
      if (launch != null) {
        launch.status().stop("The launch was cancelled");
      }
    }
    return super.cancel(mayInterruptIfRunning);
  }

  /** Lets go of the arrays, wakes their waiters, and returns what completes the future. */
  Runnable settle(@Nullable Object value, @Nullable Failure failed) {
    call = null;
    launch = null;
    arrays = NO_ARRAYS;
    failure = failed;
    if (failed != null && cancelledAt > 0) {
      failed.acknowledge(cancelledAt);
    } else if (failed != null && getNumberOfDependents() > 0) {
      acknowledge();
    }
    isSettled = true;
    CountDownLatch latch = sleepers;
    if (latch != null) {
      latch.countDown();
    }
    if (failed == null) {
      return () -> complete(value);
    }
    return () ->
        completeExceptionally(cancelledAt > 0 ? new CancellationException() : failed.cause);
  }

  /** Whether the call will never touch an array again. A cancelled one is done before that. */
  boolean isSettled() {
    return isSettled;
  }

  void awaitSettled() {
    if (isSettled || queue.helpOrSpin(this)) {
      return;
    }
    CountDownLatch latch = latch();
    try {
      if (!isSettled) {
        latch.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GpuException("Interrupted while waiting for a queued call", e);
    }
  }

  private synchronized CountDownLatch latch() {
    if (sleepers == null) {
      sleepers = new CountDownLatch(1);
    }
    return sleepers;
  }

  /** Notes that the application has seen the call's failure, if it has failed. */
  void acknowledge() {
    Failure failed = failure;
    if (failed != null) {
      failed.acknowledge(queue.submitted());
    }
  }

  @Override
  public @Nullable Object join() {
    try {
      queue.helpOrSpin(this);
      return super.join();
    } finally {
      acknowledge();
    }
  }

  @Override
  public @Nullable Object get() throws InterruptedException, ExecutionException {
    try {
      queue.helpOrSpin(this);
      return super.get();
    } finally {
      acknowledge();
    }
  }

  @Override
  public @Nullable Object get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      queue.hurry(this);
      return super.get(timeout, unit);
    } finally {
      acknowledge();
    }
  }

  @Override
  public boolean isCompletedExceptionally() {
    boolean hasFailed = super.isCompletedExceptionally();
    acknowledge();
    return hasFailed;
  }

  /** Every dependent stage is made here, and is one way to learn of a failure. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    acknowledge();
    return new CompletableFuture<>();
  }
}
