package dev.merapi.internal.device;

/**
 * A reusable submission of commands, and the means to wait for it. One thread uses it at a time.
 */
public interface Batch {
  /** Starts running some commands. The last submission must be done. */
  void submit(Commands commands);

  /** Whether the last submission has ended, so that the host sees its writes. Does not wait. */
  boolean isDone();

  /** Blocks until the last submission has ended or the time is up, and says whether it has. */
  boolean await(long nanos);
}
