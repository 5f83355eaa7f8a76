package dev.merapi.internal.dispatch;

import dev.merapi.GpuException;
import dev.merapi.internal.Compilation;
import dev.merapi.internal.context.LaunchQueue;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.internal.residency.Footprint;
import dev.merapi.internal.residency.Operands;
import dev.merapi.internal.residency.PlainResident;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Shader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One call of a kernel on a device: the arrays and dispatches of its host plan, in order.
 *
 * <p>Arrays are the objects that {@link dev.merapi.internal.residency.Operands} describes.
 * Dispatches run some time later, so any method may throw the {@link
 * dev.merapi.internal.context.KernelFault} of an earlier one, or a {@link GpuException}. Whoever
 * began the launch must end it, with {@link #finish} or {@link #abort}. One thread uses it at a
 * time.
 */
public final class Launch {
  /**
   * Dead temporaries are freed after this many new ones, or sooner if the device is idle anyway.
   */
  private static final int MOST_TEMPORARIES = 1024;

  private static final long MOST_TEMPORARY_BYTES = 1L << 30;
  private static final int IDLE_DIVISOR = 64;

  private final Workspace workspace;
  private int temporaries;
  private long temporaryBytes;
  private long lastBatch = -1;
  private boolean hasEnded;

  public Launch(WorkspacePool workspaces, @Nullable LaunchQueue queue) {
    workspaces.context.countLaunch();
    workspace = workspaces.borrow();
    try {
      workspace.begin(queue);
    } catch (GpuException e) {
      workspace.giveBack();
      throw e;
    }
  }

  /** A name for the device and its driver that is fit for a file. */
  public String deviceIdentity() {
    return workspace.context.device.adapter().identity();
  }

  /** How many multiprocessors the device has. */
  public int processors() {
    return workspace.context.device.adapter().processors();
  }

  /** The bits of an element, which the array must have; those of a float for a half. */
  public long load(Object array, int index) {
    return workspace.hostAccess.load(workspace.residents.of(array), Operands.offset(array) + index);
  }

  /** Whether {@link #load} would find an element of a plain array as it is on the heap. */
  public boolean isAtHand(Object array, int index) {
    return array.getClass().isArray()
        && !(array instanceof Object[])
        && workspace.hostAccess.isAtHand(workspace.residents.of(array), index);
  }

  /** Sets an element, which the array must have. */
  public void store(Object array, int index, long bits) {
    workspace.hostAccess.store(workspace.residents.of(array), Operands.offset(array) + index, bits);
  }

  /** Sets an element of an array of arrays or of objects. */
  public void storeRow(@Nullable Object[] table, int index, @Nullable Object row) {
    if (workspace.residents.hasTables()) {
      sync();
      workspace.residents.dropTables();
    }
    workspace.hostWrites.storeRow(table, index, export(row));
  }

  /**
   * Makes a temporary array of primitives, which lives on the device only.
   *
   * @param frame holds every earlier temporary that is still needed, unless it was exported
   */
  public Object newArray(Kind kind, int length, Allocation allocation, Frame frame) {
    int divisor = workspace.sequencer.isIdle() ? IDLE_DIVISOR : 1;
    long mostBytes = Math.min(workspace.context.allocator.capacity() / 8, MOST_TEMPORARY_BYTES);
    if (temporaries > MOST_TEMPORARIES / divisor || temporaryBytes > mostBytes / divisor) {
      sync();
      workspace.residents.dropTemporaries(frame);
      temporaries = 0;
      temporaryBytes = 0;
    }
    temporaries++;
    temporaryBytes += (long) length * kind.bytes();
    return workspace.residents.newTemporary(kind, length, allocation);
  }

  /**
   * The object that Java code should see for a reference: for a temporary, a Java array that {@link
   * #finish} fills in, and that stands for the same elements until then.
   */
  public @Nullable Object export(@Nullable Object reference) {
    return reference instanceof PlainResident temporary
        ? workspace.residents.export(temporary)
        : reference;
  }

  /** Says what the next dispatch touches of an array, as {@code FootprintOperands} describes. */
  public void footprint(
      @Nullable Object array,
      Coverage coverage,
      long from,
      long to,
      int axis,
      long first,
      long stride,
      long extent) {
    if (array instanceof Object[] rows) {
      Footprint footprint = workspace.sequencer.footprints.add(array);
      footprint.setWhole(rows.length);
      footprint.filledRowLength = to == rows.length ? extent : 0;
    } else if (array != null) {
      Footprint footprint = workspace.sequencer.footprints.add(array);
      footprint.coverage = coverage;
      footprint.from = from;
      footprint.to = to;
      footprint.axis = axis;
      footprint.first = first;
      footprint.stride = stride > 0 && stride <= Integer.MAX_VALUE ? stride : 0;
      footprint.extent = extent;
    }
  }

  /**
   * Runs a shader on a grid of groups, unless it is empty. Argument {@code i} is {@code bits[i]} or
   * {@code arrays[i]}, by its type; the caller may reuse both at once.
   */
  public void dispatch(Shader shader, int x, int y, int z, long[] bits, @Nullable Object[] arrays) {
    poll();
    if (x > 0 && y > 0 && z > 0) {
      workspace.sequencer.add(shader, x, y, z, bits, arrays);
    }
    workspace.sequencer.footprints.clear();
  }

  /** Waits for a {@link Compilation}, which does not count towards the launch's timeout. */
  public <T> T compile(Callable<T> work) {
    return workspace.sequencer.compile(work);
  }

  /** Throws if the launch was interrupted or cancelled, or has run out of time. */
  public void poll() {
    workspace.status.poll();
  }

  /** Waits for the dispatches so far, so that their fault comes before one of the host's. */
  public void sync() {
    workspace.sequencer.sync();
  }

  /** Waits for everything, brings plain arrays up to date, and ends the launch even if it fails. */
  public void finish() {
    try {
      send();
      awaitDevice();
      collect();
    } finally {
      abort();
    }
  }

  /** Records all that is left to do. */
  public void send() {
    workspace.sequencer.record(true);
    workspace.residents.recordReadbacks(workspace.recorder());
    lastBatch = workspace.recorder().lastBatch();
  }

  /** Whether the commands of a launch that has been sent had ended at the last look. */
  public boolean hasLeftDevice() {
    return workspace.recorder().hasEnded(lastBatch);
  }

  /** Whether a launch that has been sent may run until its timeout, so that it must be watched. */
  public boolean mayTimeOut() {
    return workspace.status.hasTimeout() && workspace.sequencer.mayRunLong();
  }

  public Recorder recorder() {
    return workspace.recorder();
  }

  public LaunchStatus status() {
    return workspace.status;
  }

  /** Waits for a launch that has been sent, and throws if it failed. */
  public void awaitDevice() {
    workspace.sequencer.await(lastBatch);
  }

  /** Ends a launch that has succeeded on the device. */
  public void collect() {
    workspace.residents.download(workspace.transfers);
    end();
  }

  /** Stops a queued launch that has not ended, from any thread, and takes back its stores. */
  public void revoke() {
    workspace.status.stop("The launch was cancelled");
    workspace.hostWrites.undo();
  }

  /** Ends the launch with plain arrays as they were, unless it has ended already. */
  public void abort() {
    if (hasEnded) {
      return;
    }
    workspace.status.raiseStopWord();
    workspace.sequencer.dropHeld();
    workspace.sequencer.footprints.clear();
    workspace.transfers.abandon();
    try {
      Recorder recorder = workspace.recorder();
      recorder.await(lastBatch < 0 ? recorder.lastBatch() : lastBatch, null);
    } catch (GpuException e) {
      // The device is lost, so it touches nothing any more, and the next use reports it.
    }
    workspace.hostWrites.undo();
    end();
  }

  private void end() {
    hasEnded = true;
    workspace.hostWrites.keep();
    workspace.sequencer.endEpoch();
    workspace.residents.release();
    workspace.giveBack();
  }
}
