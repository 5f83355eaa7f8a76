package dev.merapi.benchmarks.load;

import static dev.merapi.benchmarks.load.Trial.check;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.GpuException;
import dev.merapi.kernel.IntArray;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** How long after a request to stop a long kernel the device has finished another launch. */
final class Stopping {
  private static final double KERNEL_SECONDS = 2;
  private static final long DELAY_MILLIS = 60;
  private static final double LIMIT_MILLIS = 100;
  private static final String TIMEOUT = "merapi.timeout";

  private Stopping() {}

  static void run(Trial trial) throws InterruptedException {
    try (IntArray data = LongKernel.newData()) {
      launchAgain(data, 0);
      double worst = 0;
      for (LongKernel kernel :
          trial.small() ? List.of(LongKernel.REPEATED) : List.of(LongKernel.values())) {
        Call<?> call = kernel.lasting(KERNEL_SECONDS, data);
        double interrupt = launchAgain(data, interrupt(call));
        double cancel = launchAgain(data, cancel(call));
        double timeout = launchAgain(data, timeOut(call));
        trial.report(
            "%-9s interrupt %5.1f ms, cancel %5.1f ms, timeout %5.1f ms",
            kernel, interrupt, cancel, timeout);
        worst = Math.max(worst, Math.max(interrupt, Math.max(cancel, timeout)));
      }
      trial.expect(worst < LIMIT_MILLIS, "a kernel took too long to stop");
    }
  }

  /** Shows that the device works, and returns the milliseconds since a moment. */
  private static double launchAgain(IntArray data, long since) {
    Gpu.forEach(2, i -> data.set(i, 7 + i));
    check(data.get(1) == 8, "the launch after a stop is wrong");
    return (System.nanoTime() - since) / 1e6;
  }

  // Each of these returns when it asked for the stop.

  private static long interrupt(Call<?> call) {
    Thread launcher = Thread.currentThread();
    AtomicLong asked = new AtomicLong();
    CompletableFuture.delayedExecutor(DELAY_MILLIS, TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              asked.set(System.nanoTime());
              launcher.interrupt();
            });
    runUntilStopped(call, "interrupted");
    Thread.interrupted();
    return asked.get();
  }

  private static long cancel(Call<?> call) throws InterruptedException {
    CompletableFuture<?> future = Gpu.device().submit(call);
    Thread.sleep(DELAY_MILLIS);
    long asked = System.nanoTime();
    check(future.cancel(true), "the kernel had ended");
    return asked;
  }

  private static long timeOut(Call<?> call) {
    System.setProperty(TIMEOUT, Double.toString(DELAY_MILLIS / 1e3));
    try {
      long due = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(DELAY_MILLIS);
      runUntilStopped(call, TIMEOUT);
      return due;
    } finally {
      System.clearProperty(TIMEOUT);
    }
  }

  private static void runUntilStopped(Call<?> call, String reason) {
    try {
      Gpu.device().run(call);
    } catch (GpuException e) {
      check(String.valueOf(e.getMessage()).contains(reason), "it stopped for another reason: " + e);
      return;
    }
    throw new IllegalStateException("the kernel ran to its end");
  }
}
