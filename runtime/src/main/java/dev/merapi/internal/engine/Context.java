package dev.merapi.internal.engine;

import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.OpenDevice;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An open device, with what the engine keeps for it. A lost device's context is replaced whole. */
final class Context {
  /** Blocking adds tens of microseconds, which matters until a wait is about this long. */
  static final long SPIN_NANOS = 10_000_000;

  /** How long a blocked thread goes without looking for a reason to stop. */
  static final long BLOCK_NANOS = 5_000_000;

  private static final int POLLS_PER_CLOCK_READING = 32;
  private static final int MOST_SPINNERS = Runtime.getRuntime().availableProcessors() / 2;
  private static final AtomicInteger SPINNERS = new AtomicInteger();

  final Engine engine;
  final OpenDevice device;
  final Allocator allocator;
  final PipelineTable pipelines;

  private final Pool<Workspace> idleWorkspaces = new Pool<>();
  private final ConcurrentLinkedQueue<Status> statuses = new ConcurrentLinkedQueue<>();

  Context(Engine engine, OpenDevice device) {
    this.engine = engine;
    this.device = device;
    allocator = new Allocator(device);
    pipelines = new PipelineTable(this);
  }

  /** Enters the device, and lends the caller what it needs there until {@link #giveBack}. */
  Workspace borrow() {
    device.enter();
    try {
      Workspace workspace = idleWorkspaces.poll();
      if (workspace == null) {
        workspace = new Workspace(this);
        statuses.add(workspace.status);
      }
      return workspace;
    } catch (RuntimeException | Error e) {
      device.leave();
      throw e;
    }
  }

  void giveBack(Workspace workspace) {
    idleWorkspaces.add(workspace);
    device.leave();
  }

  /** Whether a thread that waits for this device can spin without taking a core from it. */
  static boolean maySpin(Engine engine) {
    return !engine.isSoftware() && MOST_SPINNERS > 0;
  }

  /** Waits for a batch, and meanwhile stops the status's launch if there is a reason to. */
  void await(Batch batch, @Nullable Status status) {
    if (maySpin(engine) && spin(batch)) {
      return;
    }
    long since = System.nanoTime();
    while (!batch.await(BLOCK_NANOS)) {
      if (status != null) {
        long now = System.nanoTime();
        if (pipelines.holdsUpDevice()) {
          status.postponeDeadline(now - since);
        }
        since = now;
        status.watch();
      }
      stopAllIfClosed();
      Threads.giveWay();
    }
  }

  private static boolean spin(Batch batch) {
    try {
      long limit = SPINNERS.incrementAndGet() <= MOST_SPINNERS ? SPIN_NANOS : 0;
      long start = System.nanoTime();
      for (int polls = 1; !batch.isDone(); polls++) {
        if (polls % POLLS_PER_CLOCK_READING == 0 && System.nanoTime() - start > limit) {
          return false;
        }
        Thread.onSpinWait();
      }
      return true;
    } finally {
      SPINNERS.decrementAndGet();
    }
  }

  /** A batch may be waiting behind another launch's endless kernel, so an exit stops them all. */
  void stopAllIfClosed() {
    if (device.isClosed()) {
      for (Status status : statuses) {
        status.raiseStopWord();
      }
    }
  }
}
