package dev.merapi.internal.residency;

import dev.merapi.GpuException;
import dev.merapi.internal.context.LaunchStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What a launch writes to Java arrays before it has succeeded: the stores of its serial code, which
 * can be undone, and the output of a streamed loop, which cannot.
 *
 * <p>A queued launch writes under a lock, so that the thread that stops it can {@link #undo} at
 * once, and know that nothing more is written, however long the launch takes to end.
 */
public final class HostWrites {
  private record ReplacedRow(@Nullable Object[] table, int index, @Nullable Object row) {}

  private final LaunchStatus status;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<PlainResident> stored = new ArrayList<>();
  private final List<ReplacedRow> replacedRows = new ArrayList<>();
  private boolean isQueued;

  public HostWrites(LaunchStatus status) {
    this.status = status;
  }

  public void begin(boolean queued) {
    isQueued = queued;
  }

  /** Starts a stretch of writing that {@link #leave} must end, or throws if the launch stopped. */
  public void enter() {
    if (isQueued) {
      lock.lock();
      GpuException stop = status.stopException();
      if (stop != null) {
        lock.unlock();
        throw stop;
      }
    }
  }

  public void leave() {
    if (isQueued) {
      lock.unlock();
    }
  }

  public void store(PlainResident array, int index, long bits) {
    enter();
    try {
      boolean isFirst = !array.canUndo();
      array.storeOnHost(index, bits);
      if (isFirst && array.canUndo()) {
        stored.add(array);
      }
    } finally {
      leave();
    }
  }

  public void storeRow(@Nullable Object[] table, int index, @Nullable Object row) {
    enter();
    try {
      replacedRows.add(new ReplacedRow(table, index, table[index]));
      table[index] = row;
    } finally {
      leave();
    }
  }

  /** Takes back the stores so far. Any thread may, once it has stopped a queued launch. */
  public void undo() {
    lock.lock();
    try {
      for (PlainResident array : stored) {
        array.undo();
      }
      for (int i = replacedRows.size() - 1; i >= 0; i--) {
        ReplacedRow replaced = replacedRows.get(i);
        replaced.table()[replaced.index()] = replaced.row();
      }
      keep();
    } finally {
      lock.unlock();
    }
  }

  /** Makes the stores so far final. */
  public void keep() {
    stored.clear();
    replacedRows.clear();
  }
}
