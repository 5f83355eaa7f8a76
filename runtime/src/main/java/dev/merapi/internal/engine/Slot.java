package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.vulkan.Batch;
import dev.merapi.internal.vulkan.Commands;
import dev.merapi.internal.vulkan.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One load of a {@link Conveyor}: data is copied into staging memory, commands run, and data is
 * copied out. Any of the three may be empty.
 */
final class Slot {
  private enum Stage {
    FILLING,
    RUNNING,
    DRAINING
  }

  final CopyJob in = new CopyJob(true);
  final Commands commands = new Commands();
  final CopyJob out = new CopyJob(false);

  private final Context context;
  private @Nullable Memory staging;
  private @Nullable Batch transferBatch;
  private @Nullable Batch computeBatch;
  private @Nullable Batch running;
  private @Nullable Status status;
  private Stage stage = Stage.FILLING;

  Slot(Context context) {
    this.context = context;
  }

  Memory staging() {
    return Objects.requireNonNull(staging);
  }

  void setStaging(Memory memory) {
    staging = memory;
  }

  /**
   * Starts the copies in.
   *
   * @param status that of the launch whose shaders the commands run, or null for copies alone
   */
  void start(@Nullable Status status) {
    this.status = status;
    stage = Stage.FILLING;
    in.start();
  }

  /** Moves on as far as it can without waiting, and says whether everything is done. */
  boolean advance() {
    if (stage == Stage.FILLING && in.isDone()) {
      submit();
      stage = Stage.RUNNING;
    }
    if (stage == Stage.RUNNING && (running == null || running.isDone())) {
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

  private void submit() {
    if (commands.isEmpty()) {
      return;
    }
    Batch batch;
    if (status == null) {
      batch =
          transferBatch = transferBatch != null ? transferBatch : context.device.newTransferBatch();
    } else {
      batch = computeBatch = computeBatch != null ? computeBatch : context.device.newComputeBatch();
    }
    batch.submit(commands);
    running = batch;
  }

  /** Copies one piece, or returns false if there is none to take. */
  boolean help() {
    return in.help() || out.help();
  }

  /** Whether other threads are still copying, so that the slot will move on soon. */
  boolean isCopying() {
    return stage != Stage.RUNNING;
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
    commands.clear();
    try {
      awaitDevice();
    } catch (GpuException e) {
      // The device is lost, so it touches nothing any more, and the next use reports it.
    }
    running = null;
    status = null;
    if (staging != null) {
      context.allocator.freeStaging(staging);
      staging = null;
    }
  }
}
