package dev.merapi.internal.engine;

import org.jspecify.annotations.Nullable;

/** A call of a kernel that an {@link Engine} runs later, on the thread of its queue. */
public interface QueuedCall {
  /**
   * The arrays that the call may read. Rows are listed as well as their tables, and nulls are
   * ignored.
   */
  @Nullable Object[] reads();

  /** The arrays that it may write, likewise. */
  @Nullable Object[] writes();

  /** Runs the host plan, without ending the launch. */
  void run(Launch launch);

  /** Completes the call once its launch has finished, and returns its value. */
  @Nullable Object result();

  /** Called once the launch has ended, in whatever way, before the future completes. */
  default void ended() {}

  /** The JVM's exception for a fault on the device. */
  Throwable explain(KernelFault fault);
}
