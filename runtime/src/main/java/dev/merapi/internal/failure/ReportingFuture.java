package dev.merapi.internal.failure;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that reports a {@link Failure} when it throws it or gives it to a handler, as do all the
 * futures that derive from it. Reading the cause of a {@link FailureNotice} reports it, and {@code
 * get} does that by itself.
 */
public class ReportingFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** Handlers get the bare exception from a call's own future, and a wrapped one from others. */
  private final boolean isCallsOwn;

  public ReportingFuture(boolean isCallsOwn) {
    this.isCallsOwn = isCallsOwn;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new ReportingFuture<>(false);
  }

  /** The JDK's minimal stage would report nothing. */
  @Override
  public final CompletionStage<T> minimalCompletionStage() {
    return copy();
  }

  @Override
  public T join() {
    try {
      return super.join();
    } catch (FailureNotice notice) {
      throw new CompletionException(notice.getCause());
    }
  }

  @Override
  public final T getNow(T valueIfAbsent) {
    return isDone() ? join() : valueIfAbsent;
  }

  /** Java 17 would add the exception's message, and so report it to a log or a debugger. */
  @Override
  public final String toString() {
    return isCompletedExceptionally()
        ? "%s@%x[Completed exceptionally]".formatted(getClass().getName(), hashCode())
        : super.toString();
  }

  private @Nullable Throwable deliver(@Nullable Throwable thrown) {
    if (thrown instanceof FailureNotice notice) {
      notice.report();
      return isCallsOwn ? notice.getCause() : notice;
    }
    return thrown;
  }

  private <R> Function<Throwable, R> recovery(Function<Throwable, ? extends R> handler) {
    return handler.compose(this::deliver)::apply;
  }

  private <U> BiFunction<T, Throwable, U> reporting(
      BiFunction<? super T, Throwable, ? extends U> handler) {
    Objects.requireNonNull(handler);
    return (value, thrown) -> handler.apply(value, deliver(thrown));
  }

  private BiConsumer<? super T, ? super Throwable> observer(
      BiConsumer<? super T, ? super Throwable> handler) {
    // orTimeout cancels its timer through a handler of the JDK's own, which is not user code.
    if (handler.getClass().getNestHost() == CompletableFuture.class) {
      return handler;
    }
    return (value, thrown) -> handler.accept(value, deliver(thrown));
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> handle(
      BiFunction<? super T, Throwable, ? extends U> handler) {
    return super.handle(reporting(handler));
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> handler) {
    return super.handleAsync(reporting(handler));
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> handler, Executor executor) {
    return super.handleAsync(reporting(handler), executor);
  }

  @Override
  public final CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> handler) {
    return super.whenComplete(observer(handler));
  }

  @Override
  public final CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> handler) {
    return super.whenCompleteAsync(observer(handler));
  }

  @Override
  public final CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> handler, Executor executor) {
    return super.whenCompleteAsync(observer(handler), executor);
  }

  @Override
  public final CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> handler) {
    return super.exceptionally(recovery(handler));
  }

  @Override
  public final CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler) {
    return super.exceptionallyAsync(recovery(handler));
  }

  @Override
  public final CompletableFuture<T> exceptionallyAsync(
      Function<Throwable, ? extends T> handler, Executor executor) {
    return super.exceptionallyAsync(recovery(handler), executor);
  }

  @Override
  public final CompletableFuture<T> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<T>> handler) {
    return super.exceptionallyCompose(recovery(handler));
  }

  @Override
  public final CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> handler) {
    return super.exceptionallyComposeAsync(recovery(handler));
  }

  @Override
  public final CompletableFuture<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> handler, Executor executor) {
    return super.exceptionallyComposeAsync(recovery(handler), executor);
  }
}
