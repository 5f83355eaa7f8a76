package dev.merapi.internal.jvm;

import dev.merapi.GpuException;
import dev.merapi.internal.Daemons;
import dev.merapi.internal.Settings;
import dev.merapi.internal.arrays.BorrowedCopies;
import dev.merapi.internal.launch.Backend;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One launch on the JVM device: the threads that work for it, and the means to stop them. */
public final class JvmLaunch {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  /** How long a stopped launch is waited for. Only code without a twin can outlast it. */
  private static final long GRACE_SECONDS = 2;

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(task -> Daemons.create(() -> new Worker(task)));

  private final Backend backend;
  private final BorrowedCopies loans = new BorrowedCopies();
  private volatile @Nullable Throwable failure;
  private volatile boolean serial;

  private static final class Worker extends Thread {
    @Nullable JvmLaunch launch;

    Worker(Runnable task) {
      super(Daemons.group(), task, "merapi-jvm", 0, false);
    }
  }

  /** Unwinds a thread of a launch that has failed elsewhere. */
  @SuppressWarnings("serial") // It never leaves the launch.
  private static final class Stopped extends Error {
    Stopped() {
      super(null, null, false, false);
    }
  }

  /** Makes a launch; a serial one runs the iterations of its parallel loops in order. */
  JvmLaunch(Backend backend, boolean serial) {
    this.serial = serial;
    this.backend = backend;
  }

  static @Nullable JvmLaunch current() {
    return Thread.currentThread() instanceof Worker worker ? worker.launch : null;
  }

  static JvmLaunch running() {
    return Objects.requireNonNull(current(), "no launch is running on this thread");
  }

  /** Called by twins in loops that may be long: unwinds this thread if its launch has failed. */
  public static void poll() {
    JvmLaunch launch = current();
    if (launch != null && launch.failure != null) {
      throw new Stopped();
    }
  }

  /** Called by twins: keeps the rest of the launch's parallel loops on one thread. */
  public static void staySerial() {
    running().serial = true;
  }

  boolean isSerial() {
    return serial;
  }

  Backend backend() {
    return backend;
  }

  /** Runs a kernel on another thread, so that this one can watch for interrupts and the timeout. */
  @Nullable Object supervise(Supplier<@Nullable Object> kernel) {
    long timeout = Settings.timeoutNanos();
    AtomicReference<@Nullable Object> result = new AtomicReference<>();
    CountDownLatch done = new CountDownLatch(1);
    start(() -> result.set(kernel.get()), done);
    try {
      if (!done.await(timeout == 0 ? Long.MAX_VALUE : timeout, TimeUnit.NANOSECONDS)) {
        stop("The kernel ran longer than merapi.timeout allows", done);
      }
    } catch (InterruptedException e) {
      stop("The kernel was stopped by an interrupt", done);
      Thread.currentThread().interrupt();
    }
    attempt(loans::giveBack);
    Throwable thrown = failure;
    if (thrown != null) {
      throw Twins.unchecked(Twins.hideTwins(thrown));
    }
    return result.get();
  }

  /**
   * Runs a task for each number below {@code count}, on this thread and {@code threads - 1} more.
   */
  void forEach(long count, int threads, LongConsumer task) {
    AtomicLong next = new AtomicLong();
    Runnable work =
        () -> {
          for (long index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            poll();
            task.accept(index);
          }
        };
    int helpers = (int) Math.max(0, Math.min(threads, count) - 1);
    CountDownLatch done = new CountDownLatch(helpers);
    for (int helper = 0; helper < helpers; helper++) {
      start(work, done);
    }
    attempt(work);
    await(done);
  }

  /** Runs a task on another thread of this launch, and then counts the latch down. */
  void start(Runnable task, CountDownLatch done) {
    THREADS.execute(
        () -> {
          Worker worker = (Worker) Thread.currentThread();
          worker.launch = this;
          BorrowedCopies.allow(loans);
          attempt(task);
          worker.launch = null;
          BorrowedCopies.allow(null);
          done.countDown();
        });
  }

  /** Runs a task, and makes what it throws the launch's failure if that is the first. */
  void attempt(Runnable task) {
    try {
      task.run();
    } catch (Throwable thrown) {
      fail(thrown);
    }
  }

  /** Waits for other threads of this launch, and unwinds if it has failed. */
  void await(CountDownLatch done) {
    try {
      done.await();
    } catch (InterruptedException e) {
      fail(new GpuException("A thread of the kernel was interrupted", e));
    }
    poll();
  }

  synchronized void fail(Throwable thrown) {
    if (failure == null) {
      failure = thrown;
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  private void stop(String reason, CountDownLatch done) {
    fail(new GpuException(reason));
    try {
      done.await(GRACE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
