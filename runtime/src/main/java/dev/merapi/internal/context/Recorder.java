package dev.merapi.internal.context;

import dev.merapi.GpuException;
import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.Lane;
import dev.merapi.internal.device.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Gathers commands into batches, with a barrier only where accesses overlap, and keeps a few
 * batches running. Batches are numbered from 1, and end in order. One thread uses it at a time.
 */
public final class Recorder {
  private static final int MOST_RUNNING = 4;

  public final DeviceContext context;
  public final Commands commands = new Commands();
  public final Hazards hazards = new Hazards();

  private final @Nullable Batch[] ring = new Batch[MOST_RUNNING];
  private final Lane lane;
  private int oldest;
  private int running;
  private long submitted;
  private double load;
  private long failedBatch;
  private @Nullable GpuException failure;

  public Recorder(DeviceContext context) {
    this.context = context;
    lane = context.device.newComputeLane();
  }

  /** The number of the batch that holds the last command. */
  public long lastBatch() {
    return commands.isEmpty() ? submitted : submitted + 1;
  }

  /** The number of the batch that the next command will join. */
  public long nextBatch() {
    return submitted + 1;
  }

  /** How many batches were running at the last look. */
  public int running() {
    return running;
  }

  public boolean isIdle() {
    return running == 0 && commands.isEmpty();
  }

  public void barrier() {
    commands.barrier();
    hazards.clear();
  }

  public void fill(Memory memory, long offset, long bytes, int word) {
    order(memory.deviceAddress() + offset, bytes, true);
    commands.fill(memory, offset, bytes, word);
  }

  /** Copies to the start of memory that no other command uses. */
  public void copy(Memory source, long offset, Memory destination, long bytes) {
    order(source.deviceAddress() + offset, bytes, false);
    commands.copy(source, offset, destination, 0, bytes);
  }

  private void order(long address, long bytes, boolean writes) {
    if (hazards.conflict(address, address + bytes, writes)) {
      barrier();
    }
    hazards.add(address, address + bytes, writes);
  }

  /**
   * Counts the share of a batch's time that a command takes, and says whether it submitted the
   * batch, as full.
   */
  public boolean charge(double share, @Nullable LaunchStatus status) {
    load += share;
    boolean isFull = load >= 1;
    if (isFull) {
      submit(status);
    }
    return isFull;
  }

  /** Starts the commands gathered so far. */
  public void submit(@Nullable LaunchStatus status) {
    if (commands.isEmpty()) {
      return;
    }
    if (running == MOST_RUNNING) {
      await(submitted - running + 1, status);
    }
    if (running == 0) {
      // A launch that is repeated finds its commands already recorded in the first batch.
      oldest = 0;
    }
    try {
      batchAt((oldest + running) % MOST_RUNNING).submit(commands);
      running++;
      submitted++;
    } catch (GpuException e) {
      failure = e;
      await(submitted, status);
      failedBatch = ++submitted;
    } finally {
      commands.clear();
      hazards.clear();
      load = 0;
    }
  }

  private Batch batchAt(int index) {
    Batch batch = ring[index];
    if (batch == null) {
      batch = lane.newBatch(context.realBatchPeriod);
      ring[index] = batch;
    }
    return batch;
  }

  /** Throws if a batch from this one on could not be submitted, whoever tried. */
  public void checkSubmittedSince(long batch) {
    if (failure != null && failedBatch >= batch) {
      throw new GpuException(String.valueOf(failure.getMessage()), failure);
    }
  }

  /** Whether a batch had ended at the last look. */
  public boolean hasEnded(long batch) {
    return batch <= submitted - running;
  }

  /** Looks which batches have ended, after waiting at most this long for the oldest. */
  public void look(long nanos) {
    if (running > 0 && nanos > 0) {
      batchAt(oldest).await(nanos);
    }
    while (running > 0 && batchAt(oldest).isDone()) {
      retireOldest();
    }
  }

  /** Waits for a batch, submitting it if need be. */
  public void await(long batch, @Nullable LaunchStatus status) {
    if (batch > submitted) {
      submit(status);
    }
    while (!hasEnded(batch)) {
      context.await(batchAt(oldest), status);
      retireOldest();
    }
  }

  private void retireOldest() {
    oldest = (oldest + 1) % MOST_RUNNING;
    running--;
  }
}
