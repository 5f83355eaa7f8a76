package dev.merapi.internal.capture;

import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.reflect.Members;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A plain array, or a field of one object, that a queued call may write. All of it is guarded by
 * the lock of {@link PendingWrites}.
 */
final class PendingWrite {
  private record Reader(InputCapture capture, @Nullable Reader next) {}

  /** The array, the field's object, or a static field's class. */
  final Object holder;

  /** Null for an array. */
  final @Nullable Field field;

  /** Whether serial code stores the field. Else the call owns the place, and writes it directly. */
  final boolean isStore;

  /** The write to the same place before this one, while this one is pending. */
  @Nullable PendingWrite previous;

  /** For a store, what the call finds in the field, and then what it leaves there. */
  @Nullable InputCapture value;

  /** For a store, what the call is expected to leave in the field, if that could be worked out. */
  @Nullable InputCapture forecast;

  /** For a store, its place among those that share the field. */
  long turn;

  /** For a store, what it shares with the stores to the field that were queued just before. */
  @Nullable SharedField shared;

  /** Null before the write is registered, and after it has ended. */
  @Nullable QueuedLaunch writer;

  private @Nullable Reader readers;

  PendingWrite(Object holder, @Nullable Field field, boolean isStore) {
    this.holder = holder;
    this.field = field;
    this.isStore = isStore;
  }

  /** Has a later call's capture taken when this write ends. */
  void addReader(InputCapture capture) {
    readers = new Reader(capture, readers);
  }

  /** Removes one of the captures that wait for this write, and returns it or null. */
  @Nullable InputCapture nextReader() {
    Reader first = readers;
    if (first == null) {
      return null;
    }
    readers = first.next();
    return first.capture();
  }

  /** What the call, which has ended, leaves for later ones. */
  @Nullable Object result() {
    if (field == null) {
      return holder;
    }
    return isStore ? Objects.requireNonNull(value).value() : Members.read(field, holder);
  }
}
