package dev.merapi.internal.engine;

import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.translator.ir.Quirk;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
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

  final OpenDevice device;
  final Allocator allocator;
  final PipelineTable pipelines;

  /** One batch of dispatches in this many really runs: 1, unless the engine is for warming up. */
  final int realBatchPeriod;

  private final AtomicInteger launchCount = new AtomicInteger();
  private final ConcurrentLinkedQueue<Status> statuses = new ConcurrentLinkedQueue<>();

  Context(OpenDevice device, UnaryOperator<Set<Quirk>> quirks, int realBatchPeriod) {
    this.realBatchPeriod = realBatchPeriod;
    this.device = device;
    allocator = new Allocator(device);
    pipelines = new PipelineTable(this, quirks);
  }

  /** The name that the driver gives. */
  String name() {
    return device.adapter().name();
  }

  /** How many launches have begun, modulo the range of an int. */
  int launchCount() {
    return launchCount.get();
  }

  void countLaunch() {
    launchCount.incrementAndGet();
  }

  /** Makes a status block, which is told to stop if the device closes. */
  Status newStatus() {
    Status status = new Status(this);
    statuses.add(status);
    return status;
  }

  /** Whether a thread that waits for this device can spin without taking a core from it. */
  static boolean maySpin(Adapter adapter) {
    return !adapter.isSoftware() && MOST_SPINNERS > 0;
  }

  /** Waits for a batch, and meanwhile stops the status's launch if there is a reason to. */
  void await(Batch batch, @Nullable Status status) {
    if (maySpin(device.adapter()) && spin(batch)) {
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
