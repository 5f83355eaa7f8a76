package dev.merapi.internal.transfer;

import dev.merapi.internal.Threads;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.copy.Memcpy;
import dev.merapi.internal.device.Lane;
import dev.merapi.internal.device.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves data through a few {@link StagingSlot}s of staging memory, so that the host's copies in,
 * the device's work and the host's copies out all overlap. One thread drives it at a time.
 */
public final class StagingRing {
  /**
   * The first load is small, so that the device starts early; each is twice the last up to a limit.
   */
  private static final long FIRST_LOAD_BYTES = 512 << 10;

  /** Smaller loads idle the device between them, and larger ones fall out of the host's cache. */
  private static final long LARGEST_LOAD_BYTES = 4 << 20;

  private static final int SLOTS = 8;
  private static final int SPINS_BEFORE_YIELDING = 4096;

  private final List<StagingSlot> moving = new ArrayList<>();
  private final List<StagingSlot> spare = new ArrayList<>();
  private final Memcpy memcpy = new Memcpy();
  private final DeviceContext context;
  private final Lane transferLane;
  private final Lane computeLane;
  private @Nullable StagingSlot loading;
  private long loadBytes = FIRST_LOAD_BYTES;

  public StagingRing(DeviceContext context) {
    this.context = context;
    transferLane = context.device.newTransferLane();
    computeLane = context.device.newComputeLane();
  }

  /** How much the next slot should carry. */
  public long loadBytes() {
    return loadBytes;
  }

  /** An empty slot with this much staging memory, to be loaded and then {@link #send sent}. */
  public StagingSlot take(long stagingBytes) {
    advanceUntil(SLOTS - 1);
    StagingSlot slot =
        spare.isEmpty()
            ? new StagingSlot(context, transferLane, computeLane, memcpy)
            : spare.remove(spare.size() - 1);
    loading = slot;
    if (stagingBytes > 0) {
      Memory staging = context.allocator.tryStaging(stagingBytes);
      if (staging == null) {
        // Waiting for other threads' staging memory while holding some could deadlock.
        advanceUntil(0);
        staging = context.allocator.staging(stagingBytes);
      }
      slot.setStaging(staging);
    }
    loadBytes = Math.min(2 * loadBytes, LARGEST_LOAD_BYTES);
    return slot;
  }

  /** Starts the slot last taken; see {@link StagingSlot#start}. */
  public void send(@Nullable LaunchStatus status) {
    StagingSlot slot = Objects.requireNonNull(loading);
    loading = null;
    moving.add(slot);
    slot.start(status);
  }

  /** Waits until everything sent has arrived. */
  void finish() {
    advanceUntil(0);
    loadBytes = FIRST_LOAD_BYTES;
  }

  /** Gives up whatever is under way, after a failure. */
  void abandon() {
    if (loading != null) {
      recycle(loading);
      loading = null;
    }
    while (!moving.isEmpty()) {
      recycle(moving.remove(0));
    }
    memcpy.forget();
    loadBytes = FIRST_LOAD_BYTES;
  }

  private void advanceUntil(int mostMoving) {
    int spins = 0;
    while (advanceAll() > mostMoving) {
      if (helpOldest()) {
        spins = 0;
      } else if (++spins < SPINS_BEFORE_YIELDING) {
        Thread.onSpinWait();
      } else if (isCopying()) {
        Threads.giveWay();
      } else {
        moving.get(0).awaitDevice();
      }
    }
  }

  private int advanceAll() {
    for (int i = 0; i < moving.size(); i++) {
      if (moving.get(i).advance()) {
        recycle(moving.remove(i--));
      }
    }
    return moving.size();
  }

  private boolean helpOldest() {
    for (int i = 0; i < moving.size(); i++) {
      if (moving.get(i).help()) {
        return true;
      }
    }
    return false;
  }

  private boolean isCopying() {
    for (int i = 0; i < moving.size(); i++) {
      if (moving.get(i).isCopying()) {
        return true;
      }
    }
    return false;
  }

  private void recycle(StagingSlot slot) {
    slot.clear();
    spare.add(slot);
  }
}
