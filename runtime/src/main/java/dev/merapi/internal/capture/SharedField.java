package dev.merapi.internal.capture;

import dev.merapi.internal.reflect.Members;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A field that a run of queued calls store to, and that the host may change meanwhile. The host's
 * store comes after theirs in the program, so once it has made one they leave the field alone.
 *
 * <p>The host's store is noticed by its value. So where a call's store is foreseen, the field shows
 * that value from the time of submission, and setting it back to the old one is a change too.
 */
final class SharedField {
  private static final ClassValue<Map<Field, VarHandle>> HANDLES =
      new ClassValue<>() {
        @Override
        protected Map<Field, VarHandle> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Object holder;
  private final Field field;

  /** What the field holds unless the host has changed it. */
  private InputCapture expected;

  /** What the calls that have ended left in the field. */
  private InputCapture settled;

  /** The pending stores that have a forecast, oldest first. */
  private final Deque<PendingWrite> foreseen = new ArrayDeque<>(1);

  private long turns;
  private boolean wasChangedByHost;

  SharedField(Object holder, Field field, InputCapture expected) {
    this.holder = holder;
    this.field = field;
    this.expected = expected;
    settled = expected;
  }

  boolean wasChangedByHost() {
    if (!wasChangedByHost && expected.isTaken()) {
      Object present = Members.read(field, holder);
      wasChangedByHost =
          field.getType().isPrimitive()
              ? !Objects.equals(present, expected.value())
              : present != expected.value();
    }
    return wasChangedByHost;
  }

  /** Adds the store of a call that is being submitted. */
  void begin(PendingWrite store) {
    store.turn = turns++;
    if (store.forecast != null && expected.isTaken()) {
      foreseen.add(store);
      show();
    }
  }

  /** Whether the field shows the forecast of this store. */
  boolean shows(PendingWrite store) {
    return foreseen.peekLast() == store;
  }

  /** Ends the store of a call that has succeeded, with what it leaves in the field. */
  void end(PendingWrite store) {
    settled = Objects.requireNonNull(store.value);
    if (foreseen.peekFirst() == store) {
      foreseen.removeFirst();
    }
    show();
  }

  /** Takes back the forecasts of a call that will not succeed, and of those that fail with it. */
  void withdraw(PendingWrite store) {
    while (!foreseen.isEmpty() && foreseen.getLast().turn >= store.turn) {
      foreseen.removeLast();
    }
    show();
  }

  /** Updates the field, in one step with the test that the host has not changed it. */
  private void show() {
    InputCapture latest =
        foreseen.isEmpty() ? settled : Objects.requireNonNull(foreseen.getLast().forecast);
    if (!wasChangedByHost && latest != expected) {
      wasChangedByHost = !compareAndSet(expected.value(), latest.value());
      expected = latest;
    }
  }

  private boolean compareAndSet(@Nullable Object before, @Nullable Object after) {
    VarHandle handle =
        HANDLES.get(field.getDeclaringClass()).computeIfAbsent(field, SharedField::handle);
    return Modifier.isStatic(field.getModifiers())
        ? handle.compareAndSet(before, after)
        : handle.compareAndSet(holder, before, after);
  }

  private static VarHandle handle(Field field) {
    Class<?> owner = field.getDeclaringClass();
    SharedField.class.getModule().addReads(owner.getModule());
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectVarHandle(field);
    } catch (IllegalAccessException exportedButNotOpen) {
      try {
        return MethodHandles.lookup().unreflectVarHandle(field);
      } catch (IllegalAccessException e) {
        throw Members.inaccessible(field, e);
      }
    }
  }
}
