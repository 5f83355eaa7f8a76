package dev.merapi;

import org.jspecify.annotations.Nullable;

/**
 * A device could not do what was asked: there is none, it was lost, its memory is exhausted, it
 * lacks a feature, a limit was exceeded, or a launch was interrupted or ran past {@code
 * merapi.timeout}. A fault in a kernel's own code is never this exception, but the JVM's.
 */
public final class GpuException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes an exception with a message that names the cause. */
  public GpuException(String message) {
    super(message);
  }

  /** Makes an exception that another one led to. */
  public GpuException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
