package dev.merapi.internal.capture;

import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.reflect.Members;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The plain arrays and fields that queued calls have yet to write, on all devices, and those that
 * failed calls should have. Readers need no entry, since each has a {@link InputCapture}.
 */
public final class PendingWrites {
  /** Learns what a call depends on. */
  public interface Dependent {
    /** The call uses what this one may write. */
    void follow(QueuedLaunch writer);

    /** The call uses what one that failed in this way should have written. */
    void inherit(Failure failure);
  }

  private static final ReentrantLock LOCK = new ReentrantLock();

  /** The last write, by field and then by holder. Arrays have the null field. */
  private static final Map<@Nullable Field, IdentityHashMap<Object, PendingWrite>> LAST =
      new HashMap<>();

  /**
   * Runs of scatters to the same objects, oldest first, of fields that are not in {@link #LAST}.
   */
  private static final Map<Field, Deque<PendingScatter>> RUNS = new HashMap<>();

  private static final SpoiledPlaces SPOILED = new SpoiledPlaces();
  private static volatile boolean hasWrites;
  private static volatile boolean hasFailures;

  private PendingWrites() {}

  /** Whether no call need look here, because nothing is pending or spoiled. */
  public static boolean isEmpty() {
    // A call that fails sets the second flag before it clears the first.
    if (hasWrites) {
      return false;
    }
    if (hasFailures) {
      LOCK.lock();
      try {
        hasFailures = !SPOILED.prune();
      } finally {
        LOCK.unlock();
      }
    }
    return !hasFailures;
  }

  /**
   * Tells a call what it depends on for an array, or a field of an object.
   *
   * @param capture to be taken when the pending write ends, if that decides what the call finds
   * @return the call of that write, or null if the place already holds what the call should find
   */
  public static @Nullable QueuedLaunch use(
      Object holder, @Nullable Field field, @Nullable InputCapture capture, Dependent dependent) {
    if (!hasWrites && !hasFailures) {
      return null;
    }
    LOCK.lock();
    try {
      PendingWrite write = decisiveWrite(holder, field, dependent);
      if (write != null && capture != null) {
        write.addReader(capture);
      }
      return write == null ? null : write.writer;
    } finally {
      LOCK.unlock();
    }
  }

  private static @Nullable PendingWrite decisiveWrite(
      Object holder, @Nullable Field field, Dependent dependent) {
    splitRun(field);
    Failure failure = SPOILED.find(holder, field);
    if (failure != null) {
      dependent.inherit(failure);
    }
    IdentityHashMap<Object, PendingWrite> ofField = LAST.get(field);
    PendingWrite write = ofField == null ? null : ofField.get(holder);
    for (; write != null && write.writer != null; write = write.previous) {
      Failure stop = write.writer.stopReason();
      if (stop == null) {
        dependent.follow(write.writer);
        return write.shared != null && write.shared.wasChangedByHost() ? null : write;
      }
      // A stopped call has given the place back, though it may take a while to end.
      dependent.inherit(stop);
    }
    return null;
  }

  /** Returns the last call to write each place. */
  public static Set<QueuedLaunch> writers() {
    Set<QueuedLaunch> writers = new HashSet<>();
    LOCK.lock();
    try {
      for (IdentityHashMap<Object, PendingWrite> ofField : LAST.values()) {
        ofField.values().forEach(write -> writers.add(Objects.requireNonNull(write.writer)));
      }
      RUNS.values().forEach(run -> writers.add(Objects.requireNonNull(run.getLast().writer)));
    } finally {
      LOCK.unlock();
    }
    return writers;
  }

  /** Registers the writes of a call that is being submitted. */
  static void begin(
      List<PendingWrite> writes,
      Collection<PendingScatter> scatters,
      QueuedLaunch writer,
      Dependent dependent) {
    LOCK.lock();
    try {
      hasWrites = true;
      // Stores go first, since one would otherwise wait for the call's own scatter to its field.
      begin(writes, writer, dependent);
      for (PendingScatter scatter : scatters) {
        scatter.writer = writer;
        if (!joinRun(scatter, dependent)) {
          begin(scatter.split(), writer, dependent);
        }
      }
    } finally {
      LOCK.unlock();
    }
  }

  private static void begin(List<PendingWrite> writes, QueuedLaunch writer, Dependent dependent) {
    for (PendingWrite write : writes) {
      PendingWrite decisive = decisiveWrite(write.holder, write.field, dependent);
      if (write.isStore) {
        beginStore(write, decisive);
      }
      enter(write, writer);
    }
  }

  private static void enter(PendingWrite write, QueuedLaunch writer) {
    write.writer = writer;
    write.previous =
        LAST.computeIfAbsent(write.field, field -> new IdentityHashMap<>(2))
            .put(write.holder, write);
  }

  /** Keeps a scatter whole, if its field has no pending write but scatters to the same objects. */
  private static boolean joinRun(PendingScatter scatter, Dependent dependent) {
    if (LAST.containsKey(scatter.field) || !SPOILED.prune()) {
      return false;
    }
    Deque<PendingScatter> run = RUNS.computeIfAbsent(scatter.field, field -> new ArrayDeque<>(2));
    if (!run.isEmpty()) {
      QueuedLaunch last = Objects.requireNonNull(run.getLast().writer);
      if (last.stopReason() != null || !scatter.hasHoldersOf(run.getLast())) {
        return false;
      }
      dependent.follow(last);
    }
    run.add(scatter);
    return true;
  }

  private static void splitRun(@Nullable Field field) {
    Deque<PendingScatter> run = RUNS.remove(field);
    while (run != null && !run.isEmpty()) {
      PendingScatter scatter = run.remove();
      for (PendingWrite write : scatter.split()) {
        enter(write, Objects.requireNonNull(scatter.writer));
      }
    }
  }

  private static void beginStore(PendingWrite store, @Nullable PendingWrite before) {
    Field field = Objects.requireNonNull(store.field);
    InputCapture found = new InputCapture();
    if (before == null) {
      found.take(Members.read(field, store.holder));
    } else {
      before.addReader(found);
    }
    store.value = found;
    store.shared =
        before != null && before.shared != null
            ? before.shared
            : new SharedField(store.holder, field, found);
    store.shared.begin(store);
  }

  /** Whether a field holds what the pending calls leave there, as far as that can be foreseen. */
  static boolean isForeseen(Object holder, Field field) {
    LOCK.lock();
    try {
      IdentityHashMap<Object, PendingWrite> ofField = LAST.get(field);
      PendingWrite last = ofField == null ? null : ofField.get(holder);
      return last == null
          ? !RUNS.containsKey(field)
          : last.shared != null && (last.shared.shows(last) || last.shared.wasChangedByHost());
    } finally {
      LOCK.unlock();
    }
  }

  /** Takes back what the fields show of the stores of a call that is being stopped. */
  static void withdraw(List<PendingWrite> writes) {
    LOCK.lock();
    try {
      for (PendingWrite write : writes) {
        if (write.shared != null) {
          write.shared.withdraw(write);
        }
      }
    } finally {
      LOCK.unlock();
    }
  }

  /** Passes what a call leaves to the calls that read it, and forgets its writes. */
  static void end(
      List<PendingWrite> writes, Collection<PendingScatter> scatters, @Nullable Failure failure) {
    LOCK.lock();
    try {
      end(writes, failure);
      for (PendingScatter scatter : scatters) {
        if (failure != null) {
          splitRun(scatter.field);
        }
        Deque<PendingScatter> run = RUNS.get(scatter.field);
        if (run != null && run.remove(scatter) && run.isEmpty()) {
          RUNS.remove(scatter.field);
        }
        end(scatter.writes, failure);
      }
      hasWrites = !LAST.isEmpty() || !RUNS.isEmpty();
    } finally {
      LOCK.unlock();
    }
  }

  private static void end(List<PendingWrite> writes, @Nullable Failure failure) {
    for (PendingWrite write : writes) {
      if (write.shared != null && failure == null) {
        write.shared.end(write);
      } else if (write.shared != null) {
        write.shared.withdraw(write);
      }
      serveReaders(write);
      if (failure != null) {
        spoil(write.holder, write.field, failure);
      }
      forget(write);
    }
  }

  private static void serveReaders(PendingWrite write) {
    for (InputCapture reader = write.nextReader(); reader != null; reader = write.nextReader()) {
      if (write.field != null) {
        reader.take(write.result());
        continue;
      }
      // Copying may take long. The array stays pending, so nobody writes it meanwhile.
      LOCK.unlock();
      try {
        reader.take(write.result());
      } finally {
        LOCK.lock();
      }
    }
  }

  private static void forget(PendingWrite write) {
    IdentityHashMap<Object, PendingWrite> ofField = LAST.get(write.field);
    if (ofField != null && ofField.get(write.holder) == write) {
      ofField.remove(write.holder);
      if (ofField.isEmpty()) {
        LAST.remove(write.field);
      }
    }
    write.writer = null;
    write.previous = null;
  }

  /** Makes every use of an array, or of a field of an object, fail until a failure is reported. */
  public static void spoil(Object holder, @Nullable Field field, Failure failure) {
    LOCK.lock();
    try {
      SPOILED.add(holder, field, failure);
      hasFailures = true;
    } finally {
      LOCK.unlock();
    }
  }

  /** What stands for the holder of a field here, which for a static one is its class. */
  public static Object holder(@Nullable Object object, Field field) {
    return object == null ? field.getDeclaringClass() : object;
  }
}
