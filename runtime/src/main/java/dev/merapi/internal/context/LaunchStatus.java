package dev.merapi.internal.context;

import dev.merapi.GpuException;
import dev.merapi.internal.Settings;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.device.Memory;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.FaultSite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryUtil;

/** A launch's status block, through which its shaders report a fault and are told to stop. */
public final class LaunchStatus {
  /** A wait this long shows that some shader is slower than it was taken to be. */
  private static final double SLOW_NANOS = 1.5 * CompiledShader.LONGEST_SUBMISSION_NANOS;

  private static final int POLLS_PER_SETTLING = 1024;

  private final DeviceContext context;
  private final Memory block;

  /** The dispatches that have numbered their sites since the last check that found no fault. */
  private final List<List<FaultSite>> dispatches = new ArrayList<>();

  private int siteCount;
  private long timeout;
  private long deadline;
  private long watchedSince;
  private long pausedAt;
  private int polls;

  /** The queue that runs the launch, if one does. */
  private @Nullable LaunchQueue queue;

  private volatile boolean needsClearing = true;
  private volatile @Nullable String stopReason;

  LaunchStatus(DeviceContext context) {
    this.context = context;
    block = context.allocator.mapped(Abi.STATUS_BYTES);
  }

  public void begin(@Nullable LaunchQueue runner) {
    if (needsClearing) {
      needsClearing = false;
      MemoryUtil.memSet(block.hostAddress(), 0, Abi.STATUS_BYTES);
    }
    forgetSites();
    stopReason = null;
    watchedSince = 0;
    pausedAt = 0;
    polls = 0;
    queue = runner;
    timeout = Settings.timeoutNanos();
    deadline = timeout == 0 ? 0 : System.nanoTime() + timeout;
  }

  /** Keeps time spent on something else from counting towards the timeout. */
  public void postponeDeadline(long nanos) {
    deadline += nanos;
  }

  /** Stops the launch's clock until it is next watched, while it waits behind other launches. */
  public void pauseClock() {
    pausedAt = timeout == 0 ? 0 : System.nanoTime();
  }

  public boolean hasTimeout() {
    return timeout != 0;
  }

  public long address() {
    return block.deviceAddress();
  }

  /** The site base for the next dispatch. */
  public int siteCount() {
    return siteCount;
  }

  public void addSites(List<FaultSite> sites) {
    dispatches.add(sites);
    siteCount += sites.size();
  }

  /** Call only when no dispatch that has sites is unfinished. */
  public void forgetSites() {
    dispatches.clear();
    siteCount = 0;
  }

  /** Stops the launch if there is a reason to. Called again and again during a long wait. */
  public void watch() {
    if (watchedSince == 0) {
      watchedSince = System.nanoTime();
    }
    if (pausedAt != 0) {
      postponeDeadline(System.nanoTime() - pausedAt);
      pausedAt = 0;
    }
    stopIfDue();
    if (queue != null) {
      queue.settleEarlierCalls(false);
    }
  }

  /** Whether the waits since the last call were slow. */
  public boolean wasSlow() {
    boolean slow = watchedSince != 0 && System.nanoTime() - watchedSince > SLOW_NANOS;
    watchedSince = 0;
    return slow;
  }

  private void stopIfDue() {
    if (queue == null && Thread.currentThread().isInterrupted()) {
      stop("The launch was interrupted");
    } else if (timeout != 0 && System.nanoTime() - deadline > 0) {
      stop("The launch ran longer than merapi.timeout, " + timeout / 1e9 + " seconds");
    }
  }

  /** Ends the launch's long loops, and makes it fail. Any thread may call this. */
  public void stop(String reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
    raiseStopWord();
  }

  public void raiseStopWord() {
    MemoryUtil.memPutInt(block.hostAddress() + Abi.STOP, 1);
    needsClearing = true;
  }

  /** Throws if the launch should not go on. */
  public void poll() {
    stopIfDue();
    checkNotStopped();
    if (queue != null && ++polls % POLLS_PER_SETTLING == 0) {
      queue.settleEarlierCalls(true);
    }
  }

  private void checkNotStopped() {
    context.device.checkOpen();
    GpuException stop = stopException();
    if (stop != null) {
      throw stop;
    }
  }

  /** What to throw, if the launch was stopped. */
  public @Nullable GpuException stopException() {
    String reason = stopReason;
    return reason == null ? null : new GpuException(reason);
  }

  /** Throws if the launch was stopped, or a dispatch that has ended has faulted. */
  public void check() {
    checkNotStopped();
    int site = siteCount == 0 ? -1 : MemoryUtil.memGetInt(block.hostAddress() + Abi.FAULT) - 1;
    if (site < 0) {
      return;
    }
    needsClearing = true;
    int dispatch = 0;
    while (site >= dispatches.get(dispatch).size()) {
      site -= dispatches.get(dispatch++).size();
    }
    throw exception(dispatches.get(dispatch).get(site));
  }

  private RuntimeException exception(FaultSite site) {
    Fault fault = site.fault();
    if (fault == null) {
      return new GpuException(
          context.name()
              + " cut short the loop at "
              + site.position().stackTrace()[0]
              + ": this driver ends an invocation's loops after 65,535 iterations in all."
              + " Use a GPU, or a newer Mesa");
    }
    long[] operands = new long[fault.formats().length()];
    HostCopy.fromNative(
        operands, 0, operands.length, Kind.I64, block.hostAddress() + Abi.FAULT_OPERANDS);
    return new KernelFault(site, operands);
  }
}
