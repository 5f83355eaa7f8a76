package dev.merapi.internal.queue;

import dev.merapi.GpuException;
import dev.merapi.internal.arrays.QueuedUse;
import dev.merapi.internal.arrays.View;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.failure.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * A {@link QueuedCall}'s place in a {@link CallQueue}, and its links to the calls before it.
 *
 * <p>A call is <i>settled</i> once it will never touch an array again. From then on this holds
 * nothing of the user's, since arrays and threads remember their last call for ever.
 */
public final class QueuedLaunch implements QueuedUse {
  /**
   * A link to an earlier call.
   *
   * @param usesOutput whether its failure is this call's too
   * @param mustSettle whether it must have settled before this call starts, even if it cannot fault
   */
  private record Link(
      QueuedLaunch earlier, boolean usesOutput, boolean mustSettle, @Nullable Link next) {}

  /** Counts from 1, in the order of submission to all devices. */
  final long number;

  /** Whether a dispatch of the call, which has been sent, may fault. */
  boolean mayFault;

  /** What went wrong before the call's turn came to be settled. */
  @Nullable Throwable earlyFailure;

  private final CallQueue queue;
  private @Nullable Link links;
  private @Nullable List<Failure> earlierFailures;
  private @Nullable QueuedCall call;
  private @Nullable CallFuture future = new CallFuture(this);
  private @Nullable Launch launch;
  private boolean isCommitted;
  private volatile @Nullable Failure stop;
  private volatile @Nullable Failure failure;
  private volatile boolean isSettled;
  private volatile @Nullable CountDownLatch sleepers;

  QueuedLaunch(CallQueue queue, QueuedCall call, long number) {
    this.queue = queue;
    this.call = call;
    this.number = number;
  }

  /** Declares that the call reads a device array, or may write it too. */
  public void use(Object deviceArray, boolean writes) {
    if (deviceArray instanceof View<?> view) {
      view.storage.enqueue(this, writes);
    }
  }

  @Override
  public void followOnDevice(@Nullable QueuedUse user, @Nullable QueuedUse writer) {
    // The array must move, which it cannot while it is in use.
    if (user instanceof QueuedLaunch earlier && earlier.queue != queue) {
      link(earlier, false, true);
    }
    if (writer instanceof QueuedLaunch earlier) {
      link(earlier, true, false);
    }
  }

  /** Declares that the call uses a field or a plain array that an earlier call may write. */
  public void follow(QueuedLaunch writer) {
    link(writer, true, true);
  }

  private void link(QueuedLaunch earlier, boolean usesOutput, boolean mustSettle) {
    if (earlier != this && (!earlier.isSettled || earlier.failure != null)) {
      links = new Link(earlier, usesOutput, mustSettle, links);
    }
  }

  @Override
  public void inherit(Failure earlier) {
    if (earlierFailures == null) {
      earlierFailures = new ArrayList<>();
    }
    earlierFailures.add(earlier);
  }

  /** An earlier call that must settle before this one starts, if there is one. */
  @Nullable QueuedLaunch blocker() {
    for (Link link = links; link != null; link = link.next()) {
      QueuedLaunch earlier = link.earlier();
      if (!earlier.isSettled && (link.mustSettle() || earlier.mayFault)) {
        return earlier;
      }
    }
    return null;
  }

  /** The earliest failure so far that counts against this call. */
  @Nullable Failure inheritedFailure() {
    for (int i = 0; earlierFailures != null && i < earlierFailures.size(); i++) {
      if (earlierFailures.get(i).affects(number)) {
        return earlierFailures.get(i);
      }
    }
    QueuedLaunch first = null;
    for (Link link = links; link != null; link = link.next()) {
      Failure failed = link.usesOutput() ? link.earlier().failure : null;
      if (failed != null
          && failed.affects(number)
          && (first == null || link.earlier().number < first.number)) {
        first = link.earlier();
      }
    }
    return first == null ? null : first.failure;
  }

  QueuedCall call() {
    return Objects.requireNonNull(call);
  }

  CallFuture future() {
    return Objects.requireNonNull(future);
  }

  Launch launch() {
    return Objects.requireNonNull(launch);
  }

  /** Whether the call, which has yet to start, is sure to fail. */
  boolean isDoomed() {
    return earlyFailure != null || stop != null || inheritedFailure() != null;
  }

  /** Whether the call, which has started, got as far as sending its commands. */
  boolean wasSent() {
    return launch != null && earlyFailure == null;
  }

  /** Whether finishing the call would not have to wait for the device. */
  boolean hasEnded() {
    return !wasSent() || launch().hasLeftDevice();
  }

  /** Lets {@link #stop} reach a launch, until it is about to end. */
  synchronized void attach(Launch running) {
    launch = running;
    if (stop != null) {
      throw new CancellationException();
    }
  }

  /**
   * Stops the call. When this returns, it has written no field or plain array, and never will.
   *
   * @param isKnown whether user code knows of the reason already
   * @return why it was first stopped, or null if it is too late to
   */
  synchronized @Nullable Failure stop(Throwable reason, boolean isKnown) {
    if (stop == null && !isCommitted) {
      Failure stopped = new Failure(reason, call().kernelClass());
      if (isKnown) {
        stopped.report();
      }
      if (launch != null) {
        launch.revoke();
      }
      call().stopped();
      stop = stopped;
    }
    return stop;
  }

  /** Why the call was stopped, if it was. */
  public @Nullable Failure stopReason() {
    return stop;
  }

  /** Passes the point after which the call cannot be stopped. */
  private void commit() {
    // Only the queue's thread sets the flag, so it may read it without the lock.
    if (!isCommitted) {
      synchronized (this) {
        isCommitted = true;
      }
    }
  }

  /** Ends the call, which must not be waiting for an earlier one, and settles it. */
  void retire() {
    Object value = null;
    Failure inherited = inheritedFailure();
    Failure failed = inherited;
    try {
      value = inherited == null && stop == null ? finish() : null;
    } catch (Throwable e) {
      failed = new Failure(explain(e), call().kernelClass());
    }
    commit();
    if (launch != null) {
      launch.abort();
    }
    // A stop must not hide an earlier call's failure that nobody knows of.
    if (stop != null && (inherited == null || inherited.isReported())) {
      failed = stop;
    }
    settle(value, failed);
  }

  private @Nullable Object finish() throws Throwable {
    if (earlyFailure != null) {
      throw earlyFailure;
    }
    launch().awaitDevice();
    commit();
    if (stop != null) {
      return null;
    }
    launch().collect();
    return call().result();
  }

  private Throwable explain(Throwable thrown) {
    try {
      return thrown instanceof KernelFault fault ? call().explain(fault) : thrown;
    } catch (RuntimeException | Error e) {
      return e;
    }
  }

  private void settle(@Nullable Object value, @Nullable Failure failed) {
    CallFuture completing = future();
    failure = failed;
    call().ended(failed);
    call = null;
    future = null;
    launch = null;
    links = null;
    earlierFailures = null;
    earlyFailure = null;
    // Whoever stopped a call completes its future.
    if (stop == null) {
      completing.setOutcome(value, failed);
      Completions.add(completing);
    }
    isSettled = true;
    CountDownLatch latch = sleepers;
    if (latch != null) {
      latch.countDown();
    }
  }

  @Override
  public boolean isSettled() {
    return isSettled;
  }

  @Override
  public @Nullable Failure unreportedFailure() {
    Failure failed = failure;
    return failed == null || failed.isReported() ? null : failed;
  }

  /** Notes that somebody is about to wait for the call. */
  void hurry() {
    if (!isSettled) {
      queue.hurry(number);
    }
  }

  /** Whether a thread that began to wait at some time should still spin rather than block. */
  boolean maySpinSince(long start) {
    return queue.maySpin && System.nanoTime() - start < DeviceContext.SPIN_NANOS;
  }

  @Override
  public void awaitSettled() {
    try {
      await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GpuException("Interrupted while waiting for a queued call", e);
    }
  }

  void awaitSettledUninterruptibly() {
    boolean wasInterrupted = false;
    while (!isSettled) {
      try {
        await();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void await() throws InterruptedException {
    if (isSettled) {
      return;
    }
    hurry();
    long start = System.nanoTime();
    while (!isSettled && maySpinSince(start)) {
      Thread.onSpinWait();
    }
    CountDownLatch latch = isSettled ? null : latch();
    if (latch != null && !isSettled) {
      latch.await();
    }
  }

  private synchronized CountDownLatch latch() {
    if (sleepers == null) {
      sleepers = new CountDownLatch(1);
    }
    return sleepers;
  }
}
