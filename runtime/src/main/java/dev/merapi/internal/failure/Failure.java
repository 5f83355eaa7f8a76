package dev.merapi.internal.failure;

import dev.merapi.GpuException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Why a submitted call failed, and so why whatever uses its output does.
 *
 * <p>It counts until it is reported, which is when its exception reaches user code, and after that
 * against the calls that were submitted before. Whether a call fails therefore does not depend on
 * how fast an earlier one did.
 */
public final class Failure {
  private static final long UNREPORTED = Long.MAX_VALUE;
  private static final AtomicLong REPORTS = new AtomicLong();

  /**
   * An exception refers to user classes, and a failure may be kept for ever with an array. So one
   * of those classes holds the exception, for as long as both it and the failure live.
   */
  private static final ClassValue<Map<Failure, Throwable>> CAUSES =
      new ClassValue<>() {
        @Override
        protected Map<Failure, Throwable> computeValue(Class<?> type) {
          return Collections.synchronizedMap(new WeakHashMap<>());
        }
      };

  private final WeakReference<Throwable> cause;
  private final String typeName;
  private final AtomicLong lastAffected = new AtomicLong(UNREPORTED);

  /** Makes the failure of a call of a kernel that is written in some class. */
  public Failure(Throwable cause, Class<?> kernelClass) {
    this.cause = new WeakReference<>(cause);
    typeName = cause.getClass().getName();
    ClassLoader loader = cause.getClass().getClassLoader();
    boolean isUsersOwn = loader != null && loader != Failure.class.getClassLoader();
    CAUSES.get(isUsersOwn ? cause.getClass() : kernelClass).put(this, cause);
  }

  /** A count that changes whenever a failure is reported. */
  public static long reports() {
    return REPORTS.get();
  }

  Throwable cause() {
    Throwable thrown = cause.get();
    return thrown != null
        ? thrown
        : new GpuException(
            "The submitted call that wrote this threw " + typeName + ", and has been unloaded");
  }

  /** Notes that the exception has reached user code. */
  public void report() {
    if (lastAffected.compareAndSet(UNREPORTED, CallCounter.submitted())) {
      REPORTS.incrementAndGet();
    }
  }

  /** Whether the exception has reached user code. */
  public boolean isReported() {
    return lastAffected.get() != UNREPORTED;
  }

  /**
   * Whether it counts against the call that has this {@link
   * dev.merapi.internal.queue.QueuedLaunch#number}.
   */
  public boolean affects(long call) {
    return call <= lastAffected.get();
  }

  /** Throws the exception as it is, even a checked one, which reports it. */
  @SuppressWarnings("unchecked")
  public <T extends Throwable> RuntimeException raise() throws T {
    report();
    throw (T) cause();
  }

  /** What a future should complete with. */
  public Throwable forFuture() {
    Throwable thrown = cause();
    // A future counts as cancelled only if it holds this exception bare.
    return thrown instanceof CancellationException && isReported()
        ? thrown
        : new FailureNotice(this, thrown);
  }
}
