package dev.merapi.internal.marshal;

import dev.merapi.internal.capture.CapturedMemory;
import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.reflect.Movers;
import dev.merapi.internal.reflect.Scalars;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The caller's objects as one launch sees them. Writes to fields wait here until the launch has
 * succeeded.
 */
public final class HostObjects {
  /** What the launch sees in a field, in place of what the field holds. */
  private record Shadow(@Nullable Object value, boolean written) {}

  private final ClassSpace space;
  private final @Nullable CapturedMemory captured;

  /** By field, then by object; that of a static field is null. */
  private @Nullable Map<Field, IdentityHashMap<@Nullable Object, Shadow>> shadows;

  /** Makes the objects of a launch, which reads them as they are. */
  public HostObjects(ClassSpace space) {
    this(space, null);
  }

  /** Makes the objects of a call that may have been queued. */
  public HostObjects(ClassSpace space, @Nullable CapturedMemory captured) {
    this.space = space;
    this.captured = captured;
  }

  public long getBits(@Nullable Object object, Field field) {
    return captured == null && shadow(object, field) == null
        ? Scalars.read(field, object)
        : Scalars.unbox(getReference(object, field), field.getType());
  }

  public @Nullable Object getReference(@Nullable Object object, Field field) {
    Shadow shadow = shadow(object, field);
    Object value = shadow == null ? read(object, field) : shadow.value();
    return captured == null ? value : captured.standIn(value);
  }

  private @Nullable Object read(@Nullable Object object, Field field) {
    return captured == null ? Members.read(field, object) : captured.read(object, field);
  }

  /** Returns the object that user code knows for one that the launch holds. */
  public @Nullable Object original(@Nullable Object object) {
    return captured == null ? object : captured.original(object);
  }

  /**
   * Fills part of a column with a primitive field of some objects, for as long as that is quick.
   *
   * @return where it stopped, which may be where it began
   */
  int readRun(Field field, @Nullable Object[] holders, Object column, int from, int to) {
    if (!usersOf(field).isEmpty()) {
      return from;
    }
    return captured != null && captured.covers(field)
        ? captured.copyRun(field, holders, column, from, to)
        : Movers.read(field, holders, column, from, to);
  }

  /** Returns a field of an object or, for null, a static field. */
  public Field field(@Nullable Object object, String owner, String name) {
    Field field = Members.field(object == null ? space.get(owner) : object.getClass(), owner, name);
    if (field == null) {
      throw new NoSuchFieldError(owner + "." + name);
    }
    return field;
  }

  /** Gives a field a value, boxed if it is a primitive, that {@link #commit} will store. */
  public void put(@Nullable Object object, Field field, @Nullable Object value) {
    shadowsOf(field).put(object, new Shadow(value, true));
  }

  /** Notes that serial code has read a field, and keeps the value for the rest of the launch. */
  public void freeze(@Nullable Object object, Field field) {
    shadowsOf(field).putIfAbsent(object, new Shadow(read(object, field), false));
  }

  /** Returns the objects in which a field was frozen or given a value. */
  Set<@Nullable Object> usersOf(Field field) {
    Map<@Nullable Object, Shadow> ofField = shadows == null ? null : shadows.get(field);
    return ofField == null ? Set.of() : ofField.keySet();
  }

  /** Stores the fields that the launch wrote. */
  public void commit() {
    if (shadows != null) {
      for (Field field : shadows.keySet()) {
        for (Map.Entry<@Nullable Object, Shadow> entry : shadowsOf(field).entrySet()) {
          if (entry.getValue().written()) {
            write(entry.getKey(), field, entry.getValue().value());
          }
        }
      }
    }
  }

  private void write(@Nullable Object object, Field field, @Nullable Object value) {
    if (captured == null) {
      Members.write(field, object, value);
    } else {
      captured.write(object, field, value);
    }
  }

  private @Nullable Shadow shadow(@Nullable Object object, Field field) {
    Map<@Nullable Object, Shadow> ofField = shadows == null ? null : shadows.get(field);
    return ofField == null ? null : ofField.get(object);
  }

  private Map<@Nullable Object, Shadow> shadowsOf(Field field) {
    if (shadows == null) {
      shadows = new HashMap<>();
    }
    IdentityHashMap<@Nullable Object, Shadow> ofField = shadows.get(field);
    if (ofField == null) {
      ofField = new IdentityHashMap<>(1);
      shadows.put(field, ofField);
    }
    return ofField;
  }
}
