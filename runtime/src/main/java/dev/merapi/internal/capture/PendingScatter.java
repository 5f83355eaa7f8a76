package dev.merapi.internal.capture;

import dev.merapi.internal.queue.QueuedLaunch;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field of many objects that a queued call may write. It becomes a {@link PendingWrite} for
 * each object only if another call needs that, which a run of calls on the same objects never does.
 */
final class PendingScatter {
  final Field field;
  final List<Object> holders = new ArrayList<>();

  /** Empty until the scatter is split up. */
  final List<PendingWrite> writes = new ArrayList<>();

  @Nullable QueuedLaunch writer;

  PendingScatter(Field field) {
    this.field = field;
  }

  /** Fills in {@link #writes}, and returns them. */
  List<PendingWrite> split() {
    for (Object holder : holders) {
      writes.add(new PendingWrite(holder, field, false));
    }
    return writes;
  }

  boolean hasHoldersOf(PendingScatter other) {
    boolean isSame = holders.size() == other.holders.size();
    for (int index = 0; isSame && index < holders.size(); index++) {
      isSame = holders.get(index) == other.holders.get(index);
    }
    return isSame;
  }
}
