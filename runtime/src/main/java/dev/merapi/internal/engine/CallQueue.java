package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.Daemons;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs submitted calls in order, on one thread.
 *
 * <p>A call's commands join the batch in hand, and the thread goes on to the next call without
 * waiting for them. It waits only if the next call uses what a running one may yet copy back or
 * fail to produce. Futures are completed on this thread too, so a dependent stage that waits for a
 * later call does the queue's work meanwhile.
 */
final class CallQueue {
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

  private static final class Completers {
    static final Executor POOL =
        Executors.newCachedThreadPool(task -> Daemons.create("merapi-complete", task));
  }

  private final ConcurrentLinkedQueue<QueuedLaunch> waiting = new ConcurrentLinkedQueue<>();
  private final ConcurrentLinkedQueue<QueuedLaunch> withPlainArrays = new ConcurrentLinkedQueue<>();

  @SuppressWarnings("ThreadLocalUsage") // Order is kept for each thread and device.
  private final ThreadLocal<@Nullable QueuedLaunch> lastOfThread = new ThreadLocal<>();

  private final Engine engine;
  private final Thread thread;
  private final boolean maySpin;
  private volatile long submitted;
  private volatile long lastAwaited;
  private volatile boolean isAsleep;

  // The rest belongs to the queue's thread.
  private final ArrayDeque<QueuedLaunch> running = new ArrayDeque<>();

  /** The arrays that no later call may use until the running call that writes them has ended. */
  private final IdentityHashMap<Object, QueuedLaunch> unready = new IdentityHashMap<>();

  private final Map<Object, Failure> spoiled = new WeakHashMap<>();
  private @Nullable Recorder recorder;
  private boolean isInCall;
  private int batchCalls;
  private int runningWithCopies;
  private long idleSince;
  private long lastSubmission = System.nanoTime() - SUBMISSION_GAP_NANOS;

  CallQueue(Engine engine) {
    this.engine = engine;
    maySpin = Context.maySpin(engine);
    thread = Threads.start("merapi-queue", this::serve);
  }

  QueuedLaunch submit(QueuedCall call) {
    QueuedLaunch queued = new QueuedLaunch(this, call);
    for (Object array : queued.arrays()) {
      if (array instanceof Storage storage) {
        storage.awaitOtherQueue(this);
      }
    }
    enqueue(queued);
    lastOfThread.set(queued);
    if (isAsleep) {
      LockSupport.unpark(thread);
    }
    return queued;
  }

  private synchronized void enqueue(QueuedLaunch queued) {
    queued.number = submitted + 1;
    submitted = queued.number;
    for (Object array : queued.arrays()) {
      if (array instanceof Storage storage) {
        storage.enqueue(queued);
      }
    }
    if (hasPlainArrays(queued)) {
      withPlainArrays.add(queued);
    }
    waiting.add(queued);
  }

  private static boolean hasPlainArrays(QueuedLaunch queued) {
    for (Object array : queued.arrays()) {
      if (!(array instanceof Storage)) {
        return true;
      }
    }
    return false;
  }

  /** How many calls have been submitted. */
  long submitted() {
    return submitted;
  }

  void awaitCallsOfThisThread() {
    QueuedLaunch last = lastOfThread.get();
    if (last != null) {
      last.awaitSettled();
    }
  }

  void awaitCallsUsing(Object plainArray) {
    if (withPlainArrays.isEmpty()) {
      return;
    }
    long last = submitted;
    for (QueuedLaunch queued : withPlainArrays) {
      if (queued.number <= last && Arrays.asList(queued.arrays()).contains(plainArray)) {
        queued.awaitSettled();
      }
    }
  }

  /** Notes that somebody is about to wait for a call. */
  void hurry(QueuedLaunch queued) {
    if (!queued.isSettled()) {
      lastAwaited = queued.number;
    }
  }

  /** Tries to see a call settled without blocking, and says whether it is. */
  boolean helpOrSpin(QueuedLaunch queued) {
    hurry(queued);
    if (Thread.currentThread() == thread) {
      while (!queued.isSettled()) {
        step();
      }
    } else if (maySpin && !queued.isSettled()) {
      long start = System.nanoTime();
      while (!queued.isDone() && System.nanoTime() - start < Context.SPIN_NANOS) {
        Thread.onSpinWait();
      }
    }
    return queued.isSettled();
  }

  private void serve() {
    while (true) {
      step();
    }
  }

  /** Does one thing, and settles at most one call, as its last act. */
  private void step() {
    QueuedLaunch oldest = running.peek();
    QueuedLaunch next = waiting.peek();
    if (oldest != null && (oldest.hasEnded() || (next != null && mustWait(next)))) {
      idleSince = 0;
      retire(running.remove()).run();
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
    if (running.size() >= MOST_RUNNING_CALLS
        || (runningWithCopies >= MOST_RUNNING_WITH_COPIES && hasPlainArrays(next))
        || running.getLast().earlyFailure != null
        // While the next call waits for the device, nobody would watch this one's clock.
        || running.getLast().launch().mayTimeOut()) {
      return true;
    }
    for (Object array : next.arrays()) {
      if (!unready.isEmpty() && unready.containsKey(array)) {
        return true;
      }
    }
    return false;
  }

  private void start(QueuedLaunch queued) {
    running.add(queued);
    boolean copies = hasPlainArrays(queued);
    runningWithCopies += copies ? 1 : 0;
    Failure inherited = inheritedFailure(queued);
    if (inherited != null) {
      queued.earlyFailure = inherited.cause;
      return;
    }
    try {
      Launch launch = new Launch(engine.context(), this);
      queued.attach(launch);
      isInCall = true;
      queued.call().run(launch);
      launch.send();
      launch.status().pauseClock();
      markUnready(queued, launch.status().siteCount() > 0);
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

  /** The recorder that all calls on an open device share. */
  Recorder recorder(Context context) {
    if (recorder == null || recorder.context != context) {
      recorder = new Recorder(context);
    }
    return recorder;
  }

  /**
   * Keeps a call that is taking long from holding up the futures of those before it.
   *
   * @param mayRecord false if the call is in the middle of waiting for a batch
   */
  void settleEarlierCalls(boolean mayRecord) {
    if (isInCall && mayRecord && running.size() > 1) {
      feed(running.element().launch().recorder(), 0);
    }
    while (isInCall && running.size() > 1 && running.element().hasEnded()) {
      QueuedLaunch queued = running.remove();
      // Dependent stages may wait for the call in hand, so they cannot run on this thread now.
      Completers.POOL.execute(retire(queued));
      while (!queued.isDone()) {
        Threads.giveWay();
      }
    }
  }

  private void markUnready(QueuedLaunch queued, boolean mayFault) {
    for (int i = 0; i < queued.writtenCount(); i++) {
      Object array = queued.arrays()[i];
      if (mayFault || !(array instanceof Storage)) {
        unready.put(array, queued);
      }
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
    return (waiting.isEmpty() && lastAwaited > running.getLast().number - batchCalls)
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

  private @Nullable Failure inheritedFailure(QueuedLaunch queued) {
    if (spoiled.isEmpty()) {
      return null;
    }
    for (Object array : queued.arrays()) {
      Failure failure = spoiled.get(array);
      if (failure != null && failure.affects(queued.number)) {
        return failure;
      }
    }
    return null;
  }

  /** Ends a call, and returns what completes its future. */
  private Runnable retire(QueuedLaunch queued) {
    Object value = null;
    Failure failure = inheritedFailure(queued);
    try {
      value = failure == null ? queued.finish() : null;
    } catch (Throwable e) {
      failure = new Failure(queued.explain(e));
    }
    queued.abort();
    queued.call().ended();
    for (int i = 0; i < queued.writtenCount(); i++) {
      Object array = queued.arrays()[i];
      if (!unready.isEmpty()) {
        unready.remove(array, queued);
      }
      if (failure != null) {
        spoiled.put(array, failure);
      } else if (!spoiled.isEmpty()) {
        spoiled.remove(array);
      }
    }
    if (hasPlainArrays(queued)) {
      runningWithCopies--;
      withPlainArrays.remove(queued);
    }
    return queued.settle(value, failure);
  }
}
