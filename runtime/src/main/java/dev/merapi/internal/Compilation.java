package dev.merapi.internal;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import java.security.PrivilegedAction;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Compiling that cannot stop half-way, such as a driver's. It has a thread of its own, so whoever
 * waits for it can give up; it then runs to its end, and the next launch finds its result.
 */
public final class Compilation<T> {
  /** Compilers recurse as deep as the code nests. */
  private static final long STACK_BYTES = 16L << 20;

  private final FutureTask<T> task;

  /** Starts the work, which must keep its own result if that is to outlast the wait. */
  public Compilation(Callable<T> work) {
    task = new FutureTask<>(work);
    Daemons.create(
            new PrivilegedAction<>() {
              @Override
              public Thread run() {
                return new Thread(Daemons.group(), task, "merapi-compiler", STACK_BYTES, false);
              }
            })
        .start();
  }

  /** Waits until the work ends, the time is up or this thread is interrupted; says if it ended. */
  public boolean await(long nanos) {
    try {
      task.get(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // A failure is thrown by result.
    }
    return task.isDone();
  }

  /**
   * Waits for the result, and throws the work's failure as the caller's own.
   *
   * @throws GpuException if this thread is interrupted first, as it then stays
   */
  public T result() {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      } else if (e.getCause() instanceof GpuException failure) {
        throw new GpuException(String.valueOf(failure.getMessage()), failure);
      } else if (e.getCause() instanceof KernelCompileException refusal) {
        throw new KernelCompileException(String.valueOf(refusal.getMessage()));
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    }
  }

  /** What a launch throws if it is interrupted before its code is ready. */
  public static GpuException interrupted(Exception cause) {
    return new GpuException("The launch was interrupted while its kernel was compiled", cause);
  }
}
