package dev.merapi.internal.dispatch;

import dev.merapi.internal.Compilation;
import dev.merapi.internal.context.CompiledShader;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.PipelineTable;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.residency.Dispatch;
import dev.merapi.internal.residency.PendingFootprints;
import dev.merapi.internal.residency.Resident;
import dev.merapi.translator.program.Shader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Takes a launch's dispatches in order, and decides when they are recorded, submitted and awaited.
 *
 * <p>Dispatches are held back for a short while, so that {@link
 * dev.merapi.internal.residency.Placement} can tell whether they are the launch's last. The host
 * waits only when it needs a value, or at the end.
 */
public final class Sequencer {

  /**
   * The first batch is short, so that the device starts early; each is twice the last up to a
   * limit.
   */
  private static final int FIRST_BATCH_DISPATCHES = 8;

  private static final int MOST_BATCH_DISPATCHES = 128;

  /** Bounds what a long loop of dispatches piles up, and how late its fault is noticed. */
  private static final int MOST_EPOCH_DISPATCHES = 1 << 14;

  final PendingFootprints footprints = new PendingFootprints();

  private final List<Dispatch> held = new ArrayList<>();

  /** Keeps the pipelines of unfinished commands from being destroyed. */
  private final List<CompiledShader> inUse = new ArrayList<>();

  private final Workspace workspace;
  private final Streamer streamer;
  private int heldCount;
  private int batchDispatches;
  private int epochDispatches;
  private long epoch;
  private long firstBatch;

  Sequencer(Workspace workspace) {
    this.workspace = workspace;
    streamer = new Streamer(workspace);
  }

  void begin() {
    epoch = Resident.FIRST_EPOCH;
    batchDispatches = FIRST_BATCH_DISPATCHES;
    firstBatch = workspace.recorder().nextBatch();
  }

  /** See {@link dev.merapi.internal.residency.Resident}. */
  long epoch() {
    return epoch;
  }

  boolean isIdle() {
    return heldCount == 0 && workspace.recorder().isIdle();
  }

  /** Whether a dispatch that has not been awaited may run long. */
  boolean mayRunLong() {
    for (int i = 0; i < inUse.size(); i++) {
      if (inUse.get(i).mayRunLong) {
        return true;
      }
    }
    return false;
  }

  /** Whether a dispatch that has not been awaited may fault. */
  boolean mayFault() {
    record(false);
    return workspace.status.siteCount() > 0;
  }

  void add(Shader shader, int x, int y, int z, long[] bits, @Nullable Object[] arrays) {
    if (heldCount == held.size()) {
      held.add(new Dispatch());
    }
    Dispatch dispatch = held.get(heldCount++);
    dispatch.groups[0] = x;
    dispatch.groups[1] = y;
    dispatch.groups[2] = z;
    boolean hugeArrays = dispatch.bind(shader, bits, arrays, footprints, workspace.residents);
    dispatch.setPipeline(pipeline(shader, bits, hugeArrays));
    for (int i = 0; i < dispatch.accessCount(); i++) {
      dispatch.access(i).resident().use(dispatch.access(i).writes, epoch);
    }
    if (++epochDispatches == MOST_EPOCH_DISPATCHES) {
      sync();
    } else if (heldCount == batchDispatches) {
      record(false);
      workspace.recorder().submit(workspace.status);
      batchDispatches = Math.min(2 * batchDispatches, MOST_BATCH_DISPATCHES);
    }
  }

  private CompiledShader pipeline(Shader shader, long[] bits, boolean hugeArrays) {
    PipelineTable pipelines = workspace.context.pipelines;
    CompiledShader pipeline = pipelines.find(shader, bits, hugeArrays);
    if (pipeline == null) {
      long[] arguments = bits.clone();
      pipeline = compile(() -> pipelines.compile(shader, arguments, hugeArrays));
    }
    if (!inUse.contains(pipeline)) {
      inUse.add(pipeline);
    }
    return pipeline;
  }

  /** Waits for a compilation, or for a stop. The clock runs only while dispatches do. */
  <T> T compile(Callable<T> work) {
    Recorder recorder = workspace.recorder();
    LaunchStatus status = workspace.status;
    // Sent later, these would wait for a software driver's compiling, and so would a stop.
    recorder.submit(status);
    long since = System.nanoTime();
    Compilation<T> compilation = new Compilation<>(work);
    while (true) {
      boolean hasEnded = compilation.await(DeviceContext.BLOCK_NANOS);
      recorder.look(0);
      long now = System.nanoTime();
      if (inUse.isEmpty() || recorder.isIdle() || workspace.context.pipelines.holdsUpDevice()) {
        status.postponeDeadline(now - since);
      }
      since = now;
      if (hasEnded) {
        return compilation.result();
      }
      status.watch();
      status.poll();
    }
  }

  /**
   * Records the dispatches that are held back.
   *
   * @param isLast whether the launch does nothing after them
   */
  void record(boolean isLast) {
    if (heldCount == 0) {
      return;
    }
    workspace.placement.prepare(held, heldCount, isLast);
    for (int i = 0; i < heldCount; i++) {
      Dispatch dispatch = held.get(i);
      if (Streamer.isNeeded(dispatch)) {
        // Streaming writes to Java arrays, so nothing before it may turn out to have faulted.
        await(workspace.recorder().lastBatch());
        streamer.run(dispatch);
      } else {
        workspace.encoder.record(dispatch);
      }
    }
    dropHeld();
  }

  /** Waits for everything so far, throws its fault if it has one, and starts a new epoch. */
  void sync() {
    record(false);
    await(workspace.recorder().lastBatch());
    endEpoch();
    batchDispatches = FIRST_BATCH_DISPATCHES;
  }

  /** Waits for a batch, and throws if the launch has failed by its end. */
  void await(long batch) {
    Recorder recorder = workspace.recorder();
    recorder.await(batch, workspace.status);
    recorder.checkSubmittedSince(firstBatch);
    workspace.status.check();
    workspace.encoder.log.report();
  }

  /** Lets go of what the epoch's commands needed. All of them must have ended. */
  void endEpoch() {
    if (workspace.status.wasSlow()) {
      for (CompiledShader pipeline : inUse) {
        pipeline.forgetSpeed();
      }
    }
    inUse.clear();
    workspace.status.forgetSites();
    workspace.encoder.release();
    epochDispatches = 0;
    epoch++;
  }

  /** Forgets what has not been recorded. */
  void dropHeld() {
    for (int i = 0; i < heldCount; i++) {
      held.get(i).clear();
    }
    heldCount = 0;
  }
}
