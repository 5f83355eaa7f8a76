package dev.merapi.internal.vulkan;

import dev.merapi.GpuException;
import dev.merapi.internal.Daemons;
import dev.merapi.internal.device.Adapter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that creates and destroys the Vulkan instance and its devices.
 *
 * <p>NVIDIA's driver crashes the exiting JVM unless the thread that created them also destroys
 * them, so the shutdown hook only asks this thread to. Any thread may use a device in between.
 */
public final class Driver {
  /** How long an exit waits for running launches to notice it. */
  private static final long EXIT_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final Driver DRIVER = new Driver();

  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final CompletableFuture<List<Adapter>> adapters = new CompletableFuture<>();
  private final List<VulkanDevice> devices = new ArrayList<>();
  private final Thread thread = Daemons.create("merapi-vulkan", this::serve);
  private @Nullable Instance instance;
  private volatile boolean exiting;

  private Driver() {
    try {
      Runtime.getRuntime().addShutdownHook(Daemons.create("merapi-exit", this::exit));
    } catch (IllegalStateException e) {
      adapters.completeExceptionally(exitingException());
      return;
    }
    thread.start();
  }

  /** The driver, which the first call starts loading in the background. */
  public static Driver get() {
    return DRIVER;
  }

  /**
   * Every physical device, usable or not.
   *
   * @throws GpuException if Vulkan cannot be loaded
   */
  public List<Adapter> adapters() {
    return join(adapters);
  }

  /** Starts opening a device. */
  CompletableFuture<VulkanDevice> open(VulkanAdapter adapter) {
    return supply(
        () -> {
          VulkanDevice device = new VulkanDevice(adapter);
          devices.add(device);
          return device;
        });
  }

  /** Waits for work of this thread, and throws its failure as the caller's own. */
  static <T> T join(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new GpuException(
          cause instanceof GpuException ? String.valueOf(cause.getMessage()) : cause.toString(),
          cause);
    }
  }

  /** Destroys a lost device that nobody uses any more. */
  void dispose(VulkanDevice device) {
    execute(
        () -> {
          if (devices.remove(device)) {
            device.destroy();
          }
        });
  }

  /** Runs a task off the caller's path, and before the JVM exits unless it is exiting already. */
  synchronized void execute(Runnable task) {
    if (!exiting) {
      tasks.add(task);
    }
  }

  private synchronized <T> CompletableFuture<T> supply(Supplier<T> task) {
    return exiting
        ? CompletableFuture.failedFuture(exitingException())
        : CompletableFuture.supplyAsync(task, tasks::add);
  }

  static GpuException exitingException() {
    return new GpuException("The JVM is shutting down");
  }

  private void serve() {
    try {
      instance = new Instance();
      adapters.complete(List.copyOf(instance.adapters()));
    } catch (RuntimeException | LinkageError e) {
      adapters.completeExceptionally(e);
    }
    while (!exiting || !tasks.isEmpty()) {
      try {
        tasks.take().run();
      } catch (InterruptedException e) {
        // Containers interrupt threads that they do not own; only the JVM's exit ends this one.
      } catch (RuntimeException | Error e) {
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
    }
    destroy();
  }

  private void exit() {
    synchronized (this) {
      exiting = true;
      tasks.add(() -> {});
    }
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, 2 * EXIT_PATIENCE_NANOS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void destroy() {
    for (VulkanDevice device : devices) {
      device.close(exitingException());
    }
    long deadline = System.nanoTime() + EXIT_PATIENCE_NANOS;
    for (VulkanDevice device : devices) {
      if (!device.awaitUnused(deadline)) {
        return; // Destroying it under a thread that still calls the driver would crash.
      }
      device.destroy();
    }
    if (instance != null) {
      instance.destroy();
    }
  }
}
