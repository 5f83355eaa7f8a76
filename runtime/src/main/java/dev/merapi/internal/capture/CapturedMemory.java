package dev.merapi.internal.capture;

import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.residency.Operands;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields and plain arrays of one queued call, as a launch at its place in the program would
 * find them.
 *
 * <p>What the call only reads is captured, and a copy stands in for each such array. What it may
 * write is entered in {@link PendingWrites}, where later calls find it.
 */
public final class CapturedMemory implements PendingWrites.Dependent {
  // Most calls need few of these, so each map is made by the first entry.

  /** For each plain array, whether the call may write it. */
  private Map<Object, Boolean> arrays = Collections.emptyMap();

  private Map<Object, ArrayCapture> copies = Collections.emptyMap();
  private Map<Field, FieldCaptures> fields = Collections.emptyMap();
  private Map<Field, PendingScatter> scatters = Collections.emptyMap();
  private Map<Field, IdentityHashMap<Object, PendingWrite>> stores = Collections.emptyMap();
  private final List<PendingWrite> writes = new ArrayList<>(2);
  private final List<QueuedLaunch> writers = new ArrayList<>(1);
  private final List<Failure> failures = new ArrayList<>();
  private @Nullable IdentityHashMap<Object, Object> originals;
  private long reservedBytes;

  @Override
  public void follow(QueuedLaunch writer) {
    addUnlessLast(writers, writer);
  }

  @Override
  public void inherit(Failure failure) {
    addUnlessLast(failures, failure);
  }

  /** Repeats come in runs, and the rest do no harm. */
  private static <T> void addUnlessLast(List<T> list, T element) {
    if (list.isEmpty() || list.get(list.size() - 1) != element) {
      list.add(element);
    }
  }

  /** Returns a map that can be added to, in place of an empty one. */
  private static <K, V> Map<K, V> growing(Map<K, V> map, boolean byIdentity) {
    if (!map.isEmpty()) {
      return map;
    }
    return byIdentity ? new IdentityHashMap<>(2) : new HashMap<>(4);
  }

  public void addArray(Object array, boolean isWritten) {
    // What the call reaches through such an array is not known until it has been written.
    if (array instanceof Object[] && !Reach.isInert(array.getClass().getComponentType())) {
      await(PendingWrites.use(array, null, null, this));
    }
    Boolean wasWritten = arrays.get(array);
    if (wasWritten == null || (isWritten && !wasWritten)) {
      arrays = growing(arrays, true);
      arrays.put(array, isWritten);
      if (isWritten) {
        writes.add(new PendingWrite(array, null, false));
      }
    }
  }

  public void addField(@Nullable Object object, Field field, FieldAccess access) {
    Object holder = PendingWrites.holder(object, field);
    if (access == FieldAccess.SCATTER) {
      scatters = growing(scatters, false);
      scatters.computeIfAbsent(field, PendingScatter::new).holders.add(holder);
    } else if (access == FieldAccess.STORE) {
      PendingWrite store = new PendingWrite(holder, field, true);
      stores = growing(stores, false);
      if (stores
              .computeIfAbsent(field, unused -> new IdentityHashMap<>(1))
              .putIfAbsent(holder, store)
          == null) {
        writes.add(store);
      }
    } else if (Reach.isInert(field.getType())) {
      capture(holder, field);
    }
  }

  /** Captures a field through which the call reaches more, and so waits for a pending write. */
  public @Nullable Object addReference(@Nullable Object object, Field field) {
    return capture(PendingWrites.holder(object, field), field).value();
  }

  private InputCapture capture(Object holder, Field field) {
    InputCapture capture = new InputCapture();
    fields = growing(fields, false);
    fields.computeIfAbsent(field, unused -> new FieldCaptures()).add(holder, capture);
    QueuedLaunch writer = PendingWrites.use(holder, field, capture, this);
    if (writer == null) {
      capture.take(Members.read(field, holder));
    } else if (!Reach.isInert(field.getType())) {
      await(writer);
    }
    return capture;
  }

  private static void await(@Nullable QueuedLaunch writer) {
    if (writer != null) {
      writer.awaitSettled();
    }
  }

  /** Whether serial code of the call may store to a field. */
  public boolean hasStores() {
    return !stores.isEmpty();
  }

  /** Whether {@link #read} already gives what the call will find in a field, from start to end. */
  public boolean isKnown(@Nullable Object object, Field field) {
    Object holder = PendingWrites.holder(object, field);
    FieldCaptures captures = fields.get(field);
    InputCapture capture = captures == null ? null : captures.find(holder);
    return Modifier.isFinal(field.getModifiers())
        || (capture != null && capture.isTaken() && storeTo(holder, field) == null);
  }

  /** What the call is expected to find in a primitive field, or null if there is no telling. */
  public @Nullable Object expected(@Nullable Object object, Field field) {
    Object holder = PendingWrites.holder(object, field);
    PendingWrite store = storeTo(holder, field);
    if (store != null && store.forecast != null) {
      return store.forecast.value();
    }
    return PendingWrites.isForeseen(holder, field) ? Members.read(field, object) : null;
  }

  /** Notes that the call is expected to store a value, which the field is to show until then. */
  public void foresee(@Nullable Object object, Field field, Object value) {
    Objects.requireNonNull(storeTo(PendingWrites.holder(object, field), field)).forecast =
        InputCapture.of(value);
  }

  /**
   * Gives up the plain arrays that the call might have written, but is sure not to.
   *
   * @param used all the arrays whose elements it uses, each with whether it may write them
   */
  public void narrow(IdentityHashMap<Object, Boolean> used) {
    for (PendingWrite write : writes) {
      // A table that is not copied would lead the call past the copies of its rows.
      if (write.holder instanceof Object[]) {
        return;
      }
    }
    for (PendingWrite write : writes) {
      if (write.field == null) {
        arrays.compute(write.holder, (array, mayWrite) -> used.get(array));
      }
    }
    writes.removeIf(write -> write.field == null && !used.getOrDefault(write.holder, false));
  }

  /**
   * Captures the arrays that the call only reads, or returns false if they are too large. The call
   * then reads them where they are, and its submitter must wait for it.
   */
  public boolean copyArrays(Engine engine) {
    long bytes = 0;
    for (Map.Entry<Object, Boolean> array : arrays.entrySet()) {
      bytes += array.getValue() ? 0 : Operands.bytes(array.getKey());
    }
    boolean fits = CaptureBudget.reserve(bytes);
    reservedBytes = fits ? bytes : 0;
    for (Map.Entry<Object, Boolean> array : arrays.entrySet()) {
      if (!array.getValue()) {
        ArrayCapture copy = fits ? new ArrayCapture(engine) : null;
        QueuedLaunch writer = PendingWrites.use(array.getKey(), null, copy, this);
        if (copy != null) {
          copies = growing(copies, true);
          copies.put(array.getKey(), copy);
          if (writer == null) {
            copy.take(array.getKey());
          }
        }
      }
    }
    return fits;
  }

  public boolean hasArrays() {
    return !arrays.isEmpty();
  }

  /** Registers the call's writes, and links it to the calls whose output it uses. */
  public void declare(QueuedLaunch queued) {
    if (!writes.isEmpty() || !scatters.isEmpty()) {
      PendingWrites.begin(writes, scatters.values(), queued, this);
    }
    writers.forEach(queued::follow);
    failures.forEach(queued::inherit);
  }

  /** Puts the copies of rows into the copies of their tables, once all have been taken. */
  public void linkCopies() {
    for (Map.Entry<Object, ArrayCapture> copy : copies.entrySet()) {
      Class<?> element = copy.getKey().getClass().getComponentType();
      if ((element.isArray() || element == Object.class)
          && copy.getValue().value() instanceof Object[] rows) {
        for (int index = 0; index < rows.length; index++) {
          rows[index] = standIn(rows[index]);
        }
      }
    }
  }

  /** Returns the copy of an array, if it has one, and anything else as it is. */
  public @Nullable Object standIn(@Nullable Object object) {
    ArrayCapture copy = object != null && object.getClass().isArray() ? copies.get(object) : null;
    return copy == null ? object : copy.value();
  }

  /** Undoes {@link #standIn}, for a reference that user code will see. */
  public @Nullable Object original(@Nullable Object object) {
    if (originals == null) {
      originals = new IdentityHashMap<>(copies.size());
      for (Map.Entry<Object, ArrayCapture> copy : copies.entrySet()) {
        originals.put(copy.getValue().value(), copy.getKey());
      }
    }
    return originals.getOrDefault(object, object);
  }

  /** Whether the call finds a field of some object elsewhere than in the object. */
  public boolean covers(Field field) {
    return fields.containsKey(field) || stores.containsKey(field);
  }

  /** What the call finds in a field, boxed if it is a primitive. */
  public @Nullable Object read(@Nullable Object object, Field field) {
    Object holder = PendingWrites.holder(object, field);
    FieldCaptures captures = fields.get(field);
    InputCapture capture = captures == null ? null : captures.find(holder);
    PendingWrite store = capture == null ? storeTo(holder, field) : null;
    if (store != null) {
      capture = Objects.requireNonNull(store.value);
    }
    return capture == null ? Members.read(field, object) : capture.value();
  }

  /** See {@link FieldCaptures#copyRun}. */
  public int copyRun(Field field, @Nullable Object[] objects, Object column, int from, int to) {
    FieldCaptures captures = fields.get(field);
    return captures == null ? from : captures.copyRun(objects, column, from, to);
  }

  /** Stores a field for the call, which has succeeded. */
  public void write(@Nullable Object object, Field field, @Nullable Object value) {
    PendingWrite store = storeTo(PendingWrites.holder(object, field), field);
    if (store == null) {
      Members.write(field, object, value);
    } else {
      store.value = InputCapture.of(value);
    }
  }

  private @Nullable PendingWrite storeTo(Object holder, Field field) {
    IdentityHashMap<Object, PendingWrite> ofField = stores.get(field);
    return ofField == null ? null : ofField.get(holder);
  }

  /** Puts back the fields that show what the call, which is being stopped, would have stored. */
  public void withdraw() {
    if (hasStores()) {
      PendingWrites.withdraw(writes);
    }
  }

  /** Gives up what the call held, once it has ended. */
  public void release(@Nullable Failure failure) {
    copies.values().forEach(ArrayCapture::free);
    CaptureBudget.release(reservedBytes);
    if (!writes.isEmpty() || !scatters.isEmpty()) {
      PendingWrites.end(writes, scatters.values(), failure);
    }
  }
}
