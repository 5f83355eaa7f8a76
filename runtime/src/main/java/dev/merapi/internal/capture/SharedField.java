package dev.merapi.internal.capture;

import dev.merapi.internal.reflect.Members;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A field that a run of queued calls store to, and that the host may change meanwhile. The host's
 * store comes after theirs in the program, so once it has made one they leave the field alone.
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

  private boolean wasChangedByHost;

  SharedField(Object holder, Field field, InputCapture expected) {
    this.holder = holder;
    this.field = field;
    this.expected = expected;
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

  /** Stores a value, in one step with the test that the host has not changed the field. */
  void store(InputCapture stored) {
    if (!wasChangedByHost) {
      wasChangedByHost = !compareAndSet(expected.value(), stored.value());
      expected = stored;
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
