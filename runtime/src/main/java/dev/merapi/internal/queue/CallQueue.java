package dev.merapi.internal.queue;

import dev.merapi.GpuException;
import dev.merapi.internal.Threads;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchQueue;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.dispatch.WorkspacePool;
import dev.merapi.internal.failure.CallCounter;
import java.util.ArrayDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs submitted calls in order, on one thread.
 *
 * <p>A call's commands join the batch in hand, and the thread goes on to the next call without
 * waiting for them. It waits only if the next call uses what a running one may yet copy back or
 * fail to produce. Dependent stages never run on this thread, but on that of {@link Completions}.
 */
public final class CallQueue implements LaunchQueue {
  private static final int MOST_BATCH_CALLS = 128;
  private static final int MOST_RUNNING_CALLS = 1024;

  /** Calls with plain arrays hold device memory while they run; two overlap copies with work. */
  private static final int MOST_RUNNING_WITH_COPIES = 2;

  private static final int CALLS_PER_LOOK = 8;

  /**
   * The least time between submissions while nobody waits for a call. Each one interrupts the host
   * when it ends, which can slow the submitting thread so much that batches never form.
   */
  private static final long SUBMISSION_GAP_NANOS = 80_000;

  private static final long IDLE_SPIN_NANOS = 2_000_000;
  private static final long BLOCK_NANOS = 1_000_000;

  /** Calls on all devices are in one order, so that no two queues can wait for each other. */
  private static final ReentrantLock ORDER = new ReentrantLock();

  final boolean maySpin;

  private final ConcurrentLinkedQueue<QueuedLaunch> waiting = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("ThreadLocalUsage") // Order is kept for each thread and device.
  private final ThreadLocal<@Nullable QueuedLaunch> lastOfThread = new ThreadLocal<>();

  private final Supplier<WorkspacePool> workspaces;
  private final Thread thread;
  private volatile long lastAwaited;
  private volatile boolean isAsleep;

  // The rest belongs to the queue's thread.
  private final ArrayDeque<QueuedLaunch> running = new ArrayDeque<>();
  private @Nullable Recorder recorder;
  private boolean isInCall;
  private int batchCalls;
  private long firstOfBatch;
  private int runningWithCopies;
  private long idleSince;
  private long lastSubmission = System.nanoTime() - SUBMISSION_GAP_NANOS;

  /** Makes the queue of a device, which {@code workspaces} opens if need be. */
  public CallQueue(Adapter adapter, Supplier<WorkspacePool> workspaces) {
    this.workspaces = workspaces;
    maySpin = DeviceContext.maySpin(adapter);
    thread = Threads.start("merapi-queue", this::serve);
  }

  public CallFuture submit(QueuedCall call) {
    QueuedLaunch queued;
    CallFuture future;
    ORDER.lock();
    try {
      queued = new QueuedLaunch(this, call, CallCounter.next());
      future = queued.future();
      enqueue(queued);
    } finally {
      ORDER.unlock();
    }
    lastOfThread.set(queued);
    if (isAsleep) {
      LockSupport.unpark(thread);
    }
    return future;
  }

  private void enqueue(QueuedLaunch queued) {
    try {
      queued.call().declare(queued);
    } catch (RuntimeException | Error e) {
      // Some arrays may wait for the call already, so it must take its turn and fail.
      queued.earlyFailure = e;
    }
    waiting.add(queued);
  }

  public void awaitCallsOfThisThread() {
    QueuedLaunch last = lastOfThread.get();
    if (last != null) {
      last.awaitSettled();
    }
  }

  /** Notes that somebody is about to wait for the call that has this number. */
  void hurry(long call) {
    lastAwaited = call;
  }

  private void serve() {
    while (true) {
      step();
    }
  }

  private void step() {
    QueuedLaunch oldest = running.peek();
    QueuedLaunch next = waiting.peek();
    if (oldest != null && (oldest.hasEnded() || (next != null && mustWait(next)))) {
      idleSince = 0;
      retireOldest();
    } else if (next != null) {
      idleSince = 0;
      start(waiting.remove());
    } else if (oldest != null) {
      watch();
    } else if (!spin()) {
      isAsleep = true;
      if (waiting.isEmpty()) {
        Threads.park();
      }
      isAsleep = false;
    }
  }

  private boolean mustWait(QueuedLaunch next) {
    QueuedLaunch last = running.getLast();
    return running.size() >= MOST_RUNNING_CALLS
        || (runningWithCopies >= MOST_RUNNING_WITH_COPIES && next.call().hasCopies())
        || !last.wasSent()
        // While the next call waits for the device, nobody would watch this one's clock.
        || last.launch().mayTimeOut()
        || next.blocker() != null;
  }

  private void start(QueuedLaunch queued) {
    // Only another device's calls can be left to wait for, and nothing is running here if they are.
    for (QueuedLaunch other = queued.blocker(); other != null; other = queued.blocker()) {
      other.awaitSettledUninterruptibly();
    }
    running.add(queued);
    boolean copies = queued.call().hasCopies();
    runningWithCopies += copies ? 1 : 0;
    if (queued.isDoomed()) {
      return;
    }
    try {
      Launch launch = new Launch(workspaces.get(), this);
      queued.attach(launch);
      isInCall = true;
      queued.call().run(launch);
      launch.send();
      launch.status().pauseClock();
      queued.mayFault = launch.status().siteCount() > 0;
      firstOfBatch = batchCalls == 0 ? queued.number : firstOfBatch;
      if (copies || ++batchCalls >= MOST_BATCH_CALLS) {
        submitBatch(launch.recorder());
      } else if (batchCalls % CALLS_PER_LOOK == 0) {
        feed(launch.recorder(), 0);
      }
    } catch (Throwable e) {
      queued.earlyFailure = e;
    } finally {
      isInCall = false;
    }
  }

  @Override
  public Recorder recorder(DeviceContext context) {
    if (recorder == null || recorder.context != context) {
      recorder = new Recorder(context);
    }
    return recorder;
  }

  @Override
  public void settleEarlierCalls(boolean mayRecord) {
    if (isInCall && mayRecord && running.size() > 1) {
      feed(running.element().launch().recorder(), 0);
    }
    while (isInCall && running.size() > 1 && running.element().hasEnded()) {
      retireOldest();
    }
  }

  /** Submits the batch in hand unless the device has enough to go on with, so that it can grow. */
  private void feed(Recorder shared, long patience) {
    shared.look(patience);
    if (shared.running() < 2 && !shared.commands.isEmpty() && isDue()) {
      submitBatch(shared);
    }
  }

  private boolean isDue() {
    return (waiting.isEmpty() && lastAwaited >= firstOfBatch)
        || System.nanoTime() - lastSubmission >= SUBMISSION_GAP_NANOS;
  }

  private void submitBatch(Recorder shared) {
    batchCalls = 0;
    lastSubmission = System.nanoTime();
    shared.submit(null);
  }

  /** Waits a moment for the oldest running call, or for a new one. */
  private void watch() {
    Launch launch = running.element().launch();
    Recorder shared = launch.recorder();
    try {
      if (spin() || (!shared.commands.isEmpty() && shared.running() < 2)) {
        feed(shared, 0);
      } else {
        launch.status().watch();
        shared.context.stopAllIfClosed();
        feed(shared, BLOCK_NANOS);
      }
    } catch (GpuException e) {
      running.element().earlyFailure = e;
    }
  }

  /** Pauses very briefly, unless the thread has been idle long enough to block instead. */
  private boolean spin() {
    if (idleSince == 0) {
      idleSince = System.nanoTime();
    }
    Thread.onSpinWait();
    return maySpin && System.nanoTime() - idleSince < IDLE_SPIN_NANOS;
  }

  private void retireOldest() {
    QueuedLaunch queued = running.remove();
    runningWithCopies -= queued.call().hasCopies() ? 1 : 0;
    queued.retire();
  }
}
