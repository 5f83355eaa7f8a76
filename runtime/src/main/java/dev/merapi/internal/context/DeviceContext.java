package dev.merapi.internal.context;

import dev.merapi.internal.Threads;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.translator.ir.attribute.Quirk;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An open device, with what the engine keeps for it. A lost device's context is replaced whole. */
public final class DeviceContext {
  /** Blocking adds tens of microseconds, which matters until a wait is about this long. */
  public static final long SPIN_NANOS = 10_000_000;

  /** How long a blocked thread goes without looking for a reason to stop. */
  public static final long BLOCK_NANOS = 5_000_000;

  private static final int POLLS_PER_CLOCK_READING = 32;
  private static final int MOST_SPINNERS = Runtime.getRuntime().availableProcessors() / 2;
  private static final AtomicInteger SPINNERS = new AtomicInteger();

  public final OpenDevice device;
  public final Allocator allocator;
  public final PipelineTable pipelines;

  /** One batch of dispatches in this many really runs: 1, unless the engine is for warming up. */
  final int realBatchPeriod;

  private final AtomicInteger launchCount = new AtomicInteger();
  private final ConcurrentLinkedQueue<LaunchStatus> statuses = new ConcurrentLinkedQueue<>();

  public DeviceContext(OpenDevice device, UnaryOperator<Set<Quirk>> quirks, int realBatchPeriod) {
    this.realBatchPeriod = realBatchPeriod;
    this.device = device;
    allocator = new Allocator(device);
    pipelines = new PipelineTable(this, quirks);
  }

  /** The name that the driver gives. */
  public String name() {
    return device.adapter().name();
  }

  /** How many launches have begun, modulo the range of an int. */
  public int launchCount() {
    return launchCount.get();
  }

  public void countLaunch() {
    launchCount.incrementAndGet();
  }

  /** Makes a status block, which is told to stop if the device closes. */
  public LaunchStatus newStatus() {
    LaunchStatus status = new LaunchStatus(this);
    statuses.add(status);
    return status;
  }

  /** Whether a thread that waits for this device can spin without taking a core from it. */
  public static boolean maySpin(Adapter adapter) {
    return !adapter.isSoftware() && MOST_SPINNERS > 0;
  }

  /** Waits for a batch, and meanwhile stops the status's launch if there is a reason to. */
  public void await(Batch batch, @Nullable LaunchStatus status) {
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
  public void stopAllIfClosed() {
    if (device.isClosed()) {
      for (LaunchStatus status : statuses) {
        status.raiseStopWord();
      }
    }
  }
}
