package dev.merapi.internal.residency;

import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One launch's turns at the plain arrays that it updates atomically.
 *
 * <p>Each launch updates a copy. If the order of its updates matters, they cannot be merged with
 * another launch's, so it has the array to itself until it ends. Other launches share their turn.
 */
final class AtomicTurns {
  private record Turn(Object array, boolean isExclusive, AtomicTurns owner) {}

  /** Those of all launches, oldest first. Its lock guards every field but {@link #hasTurns}. */
  private static final List<Turn> TURNS = new ArrayList<>();

  private final LaunchStatus status;
  private boolean hasTurns;
  private @Nullable AtomicTurns awaited;
  private @Nullable Thread waiter;

  AtomicTurns(LaunchStatus status) {
    this.status = status;
  }

  /** Takes a turn, and waits for the earlier ones that conflict. Throws if the launch stops. */
  void await(Object array, boolean isExclusive) {
    hasTurns = true;
    while (mustWait(array, isExclusive)) {
      LockSupport.parkNanos(DeviceContext.BLOCK_NANOS);
      status.poll();
    }
  }

  private boolean mustWait(Object array, boolean isExclusive) {
    synchronized (TURNS) {
      awaited = null;
      boolean isEntered = false;
      for (int i = 0; i < TURNS.size() && !isEntered; i++) {
        Turn turn = TURNS.get(i);
        if (turn.array != array) {
          continue;
        }
        if (turn.owner == this) {
          isEntered = turn.isExclusive || !isExclusive;
        } else if (awaited == null
            && (isExclusive || turn.isExclusive)
            && !turn.owner.awaits(this)) {
          awaited = turn.owner;
        }
      }
      if (!isEntered) {
        TURNS.add(new Turn(array, isExclusive, this));
      }
      waiter = awaited == null ? null : Thread.currentThread();
      return awaited != null;
    }
  }

  /** Of two launches that would wait for each other one goes on, and may clash at copy-back. */
  private boolean awaits(AtomicTurns other) {
    return awaited != null && (awaited == other || awaited.awaits(other));
  }

  /** Gives up the turns of a launch that has ended. */
  void end() {
    if (!hasTurns) {
      return;
    }
    hasTurns = false;
    synchronized (TURNS) {
      awaited = null;
      waiter = null;
      for (int i = TURNS.size() - 1; i >= 0; i--) {
        AtomicTurns owner = TURNS.get(i).owner;
        if (owner == this) {
          TURNS.remove(i);
        } else if (owner.awaited == this) {
          owner.awaited = null;
          LockSupport.unpark(owner.waiter);
        }
      }
    }
  }
}
