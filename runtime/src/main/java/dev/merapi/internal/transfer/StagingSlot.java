package dev.merapi.internal.transfer;

import dev.merapi.GpuException;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.copy.BaselineArena;
import dev.merapi.internal.copy.CopyJob;
import dev.merapi.internal.copy.Memcpy;
import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.Lane;
import dev.merapi.internal.device.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One load of a {@link StagingRing}. Data is copied into staging memory, the transfer queue runs
 * some commands, the compute queue runs others, and data is copied out. Any stage may be empty.
 */
public final class StagingSlot {
  private enum Stage {
    FILLING,
    TRANSFERRING,
    COMPUTING,
    DRAINING
  }

  public final CopyJob in;
  public final Commands transfers = new Commands();
  public final Commands work = new Commands();
  public final CopyJob out;
  public final BaselineArena baselines = new BaselineArena();

  private final DeviceContext context;
  private final Lane transferLane;
  private final Lane computeLane;
  private @Nullable Memory staging;
  private @Nullable Memory mirror;
  private @Nullable Batch transferBatch;
  private @Nullable Batch computeBatch;
  private @Nullable Batch running;
  private @Nullable LaunchStatus status;
  private Stage stage = Stage.FILLING;

  StagingSlot(DeviceContext context, Lane transferLane, Lane computeLane, Memcpy memcpy) {
    in = new CopyJob(true, memcpy);
    out = new CopyJob(false, memcpy);
    this.context = context;
    this.transferLane = transferLane;
    this.computeLane = computeLane;
  }

  public Memory staging() {
    return Objects.requireNonNull(staging);
  }

  void setStaging(Memory memory) {
    staging = memory;
  }

  /** Device memory as large as the staging memory, or null if there is no room for it. */
  public @Nullable Memory mirror() {
    if (mirror == null) {
      mirror = context.device.memory().local().allocate(staging().size());
    }
    return mirror;
  }

  /**
   * Starts the copies in.
   *
   * @param status that of the launch whose shaders the commands run, or null for copies alone
   */
  void start(@Nullable LaunchStatus status) {
    this.status = status;
    stage = Stage.FILLING;
    in.start();
  }

  /** Moves on as far as it can without waiting, and says whether everything is done. */
  boolean advance() {
    if (stage == Stage.FILLING && in.isDone()) {
      running = transfers.isEmpty() ? null : submit(transferBatch(), transfers);
      stage = Stage.TRANSFERRING;
    }
    if (stage == Stage.TRANSFERRING && (running == null || running.isDone())) {
      running = work.isEmpty() ? null : submit(computeBatch(), work);
      stage = Stage.COMPUTING;
    }
    if (stage == Stage.COMPUTING && (running == null || running.isDone())) {
      running = null;
      if (status != null) {
        // A shader that faulted or was stopped may have left staging memory unwritten.
        status.check();
      }
      out.start();
      stage = Stage.DRAINING;
    }
    return stage == Stage.DRAINING && out.isDone();
  }

  private static Batch submit(Batch batch, Commands commands) {
    batch.submit(commands);
    return batch;
  }

  private Batch transferBatch() {
    if (transferBatch == null) {
      transferBatch = transferLane.newBatch(1);
    }
    return transferBatch;
  }

  private Batch computeBatch() {
    if (computeBatch == null) {
      computeBatch = computeLane.newBatch(1);
    }
    return computeBatch;
  }

  /** Copies one piece, or returns false if there is none to take. */
  boolean help() {
    return in.help() || out.help();
  }

  /** Whether other threads are still copying, so that the slot will move on soon. */
  boolean isCopying() {
    return running == null;
  }

  void awaitDevice() {
    if (running != null) {
      context.await(running, status);
    }
  }

  /** Empties the slot, whatever stage it has reached. */
  void clear() {
    in.clear();
    out.clear();
    baselines.clear();
    transfers.clear();
    work.clear();
    try {
      awaitDevice();
    } catch (GpuException e) {
      // The device is lost, so it touches nothing any more, and the next use reports it.
    }
    running = null;
    status = null;
    if (mirror != null) {
      mirror.free();
      mirror = null;
    }
    if (staging != null) {
      context.allocator.freeStaging(staging);
      staging = null;
    }
  }
}
