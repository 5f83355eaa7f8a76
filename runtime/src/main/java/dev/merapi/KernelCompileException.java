package dev.merapi;

import org.jspecify.annotations.Nullable;

/**
 * A kernel holds code that cannot be translated. Nothing has run, unless that code lies under a
 * condition and the launch reached it, or a loop proves too large for the driver after earlier
 * loops ran. The message gives the file and line, the calls that lead there from the kernel, and
 * what to write instead.
 */
public final class KernelCompileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes an exception with a message that names the offending code. */
  public KernelCompileException(String message) {
    super(message);
  }

  /** Makes an exception that another one led to. */
  public KernelCompileException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
