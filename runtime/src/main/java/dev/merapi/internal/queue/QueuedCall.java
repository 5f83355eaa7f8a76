package dev.merapi.internal.queue;

import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.failure.Failure;
import org.jspecify.annotations.Nullable;

/** A call of a kernel that a {@link CallQueue} runs later, on its own thread. */
public interface QueuedCall {
  /**
   * Tells its place in the queue which device arrays the call uses, and which calls it follows. No
   * other call is submitted meanwhile, on any device.
   */
  void declare(QueuedLaunch queued);

  /** Whether the call has plain arrays, whose copies hold device memory while it runs. */
  boolean hasCopies();

  /** The class in which the kernel is written. */
  Class<?> kernelClass();

  /** Runs the host plan, without ending the launch. */
  void run(Launch launch);

  /** Called on the thread that stops the call, before its future completes. */
  default void stopped() {}

  /** Completes the call once its launch has finished, and returns its value. */
  @Nullable Object result();

  /**
   * Called once the call has ended, in whatever way, before anybody who waits for it goes on.
   *
   * @param failure what counts against those who use its output, if anything does
   */
  default void ended(@Nullable Failure failure) {}

  /** The JVM's exception for a fault on the device. */
  Throwable explain(KernelFault fault);
}
