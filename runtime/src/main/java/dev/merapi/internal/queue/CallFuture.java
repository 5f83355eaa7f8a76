package dev.merapi.internal.queue;

import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.failure.ReportingFuture;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The future of a queued call. Whoever completes it early stops the call first. */
final class CallFuture extends ReportingFuture<@Nullable Object> {
  private final QueuedLaunch queued;
  private @Nullable Object value;
  private @Nullable Throwable thrown;
  private volatile boolean hasOutcome;

  CallFuture(QueuedLaunch queued) {
    super(true);
    this.queued = queued;
  }

  /** Keeps the call's outcome for {@link #publish}. */
  void setOutcome(@Nullable Object result, @Nullable Failure failure) {
    value = result;
    thrown = failure == null ? null : failure.forFuture();
    hasOutcome = true;
  }

  /** Completes the future with the call's outcome, and so runs its dependent stages. */
  void publish() {
    if (thrown == null) {
      super.complete(value);
    } else {
      super.completeExceptionally(thrown);
    }
  }

  /** Publishes on this thread, which spares a wait, if that runs and overtakes no stage. */
  private void catchUp() {
    if (!hasOutcome || super.isDone()) {
      return;
    }
    if (getNumberOfDependents() == 0 && Completions.mayBypass()) {
      publish();
    } else {
      Completions.hurry();
    }
  }

  /** Each new stage comes by here. */
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    if (hasOutcome && !super.isDone()) {
      Completions.hurry();
    }
    return super.newIncompleteFuture();
  }

  private void expect() {
    queued.hurry();
    long start = System.nanoTime();
    while (!isDone() && queued.maySpinSince(start)) {
      Thread.onSpinWait();
    }
  }

  @Override
  public boolean isDone() {
    catchUp();
    return super.isDone();
  }

  @Override
  public boolean isCompletedExceptionally() {
    catchUp();
    return super.isCompletedExceptionally();
  }

  @Override
  @SuppressWarnings("NullAway") // It does not see that T is nullable here.
  public @Nullable Object join() {
    expect();
    return super.join();
  }

  @Override
  public @Nullable Object get() throws InterruptedException, ExecutionException {
    expect();
    return super.get();
  }

  @Override
  public @Nullable Object get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    queued.hurry();
    catchUp();
    return super.get(timeout, unit);
  }

  /** Stops the call, or, if it is too late, completes the future with the call's own outcome. */
  private @Nullable Failure stop(Throwable reason, boolean isKnown) {
    Failure failure = queued.stop(reason, isKnown);
    if (failure == null) {
      queued.awaitSettledUninterruptibly();
      publish();
    }
    return failure;
  }

  private boolean stop() {
    return stop(new CancellationException("A submitted call was stopped"), true) != null;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return stop() && super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean complete(@Nullable Object result) {
    return stop() && super.complete(result);
  }

  @Override
  public boolean completeExceptionally(Throwable reason) {
    // User code knows of an exception that it passes here, but not of the one from orTimeout.
    boolean isKnown = !(Objects.requireNonNull(reason) instanceof TimeoutException);
    Failure failure = stop(reason, isKnown);
    return failure != null && super.completeExceptionally(isKnown ? reason : failure.forFuture());
  }

  @Override
  public CompletableFuture<@Nullable Object> completeAsync(
      Supplier<? extends @Nullable Object> supplier, Executor executor) {
    Objects.requireNonNull(supplier);
    return super.completeAsync(
        () -> {
          try {
            return supplier.get();
          } finally {
            stop();
          }
        },
        executor);
  }

  @Override
  public void obtrudeValue(@Nullable Object result) {
    stop();
    super.obtrudeValue(result);
  }

  @Override
  public void obtrudeException(Throwable reason) {
    stop(Objects.requireNonNull(reason), true);
    super.obtrudeException(reason);
  }
}
