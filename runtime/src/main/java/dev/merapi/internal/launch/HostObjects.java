package dev.merapi.internal.launch;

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
final class HostObjects {
  /** What the launch sees in a field, in place of what the field holds. */
  private record Shadow(@Nullable Object value, boolean written) {}

  private final ClassSpace space;

  /** By field, then by object; that of a static field is null. */
  private @Nullable Map<Field, IdentityHashMap<@Nullable Object, Shadow>> shadows;

  HostObjects(ClassSpace space) {
    this.space = space;
  }

  long getBits(@Nullable Object object, Field field) {
    Shadow shadow = shadow(object, field);
    return shadow == null
        ? Scalars.read(field, object)
        : Scalars.unbox(shadow.value(), field.getType());
  }

  @Nullable Object getReference(@Nullable Object object, Field field) {
    Shadow shadow = shadow(object, field);
    return shadow == null ? Members.read(field, object) : shadow.value();
  }

  /** Returns a field of an object or, for null, a static field. */
  Field field(@Nullable Object object, String owner, String name) {
    Field field = Members.field(object == null ? space.get(owner) : object.getClass(), owner, name);
    if (field == null) {
      throw new NoSuchFieldError(owner + "." + name);
    }
    return field;
  }

  /** Gives a field a value, boxed if it is a primitive, that {@link #commit} will store. */
  void put(@Nullable Object object, Field field, @Nullable Object value) {
    shadowsOf(field).put(object, new Shadow(value, true));
  }

  /** Reads a field now, so that the launch sees this value however late it runs. */
  void freeze(@Nullable Object object, Field field) {
    shadowsOf(field).putIfAbsent(object, new Shadow(Members.read(field, object), false));
  }

  /** Returns the objects in which a field was frozen or given a value. */
  Set<@Nullable Object> usersOf(Field field) {
    Map<@Nullable Object, Shadow> ofField = shadows == null ? null : shadows.get(field);
    return ofField == null ? Set.of() : ofField.keySet();
  }

  /** Stores the fields that the launch wrote. */
  void commit() {
    if (shadows != null) {
      for (Field field : shadows.keySet()) {
        for (Map.Entry<@Nullable Object, Shadow> entry : shadowsOf(field).entrySet()) {
          if (entry.getValue().written()) {
            Members.write(field, entry.getKey(), entry.getValue().value());
          }
        }
      }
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
