package dev.merapi.internal.failure;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Carries a {@link Failure} from a call's future to all that derive from it, since {@code
 * CompletableFuture} passes a {@code CompletionException} on unchanged.
 *
 * <p>A {@link ReportingFuture} sees it leave for user code. A future that the JDK made, as {@code
 * allOf} does, tells nobody, so reading the cause or the message counts as a report too.
 */
final class FailureNotice extends CompletionException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Failure failure;

  FailureNotice(Failure failure, Throwable cause) {
    super(cause);
    this.failure = failure;
  }

  void report() {
    if (failure != null) {
      failure.report();
    }
  }

  @Override
  public synchronized @Nullable Throwable getCause() {
    report();
    return super.getCause();
  }

  @Override
  public @Nullable String getMessage() {
    report();
    return super.getMessage();
  }
}
