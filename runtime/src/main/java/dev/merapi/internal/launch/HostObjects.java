package dev.merapi.internal.launch;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The caller's objects as one launch sees them. Writes to fields wait here until the launch has
 * succeeded.
 */
final class HostObjects {
  /** A field of one object, or a static field. */
  private record Location(@Nullable Object object, Field field) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Location that && object == that.object && field.equals(that.field);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object) * 31 + field.getName().hashCode();
    }
  }

  /** What the launch sees in a field, in place of what the field holds. */
  private record Shadow(@Nullable Object value, boolean written) {}

  private final ClassSpace space;
  private @Nullable Map<Location, Shadow> shadows;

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
    shadows().put(new Location(object, field), new Shadow(value, true));
  }

  /** Reads a field now, so that the launch sees this value however late it runs. */
  void freeze(@Nullable Object object, Field field) {
    shadows()
        .putIfAbsent(new Location(object, field), new Shadow(Members.read(field, object), false));
  }

  /** Returns whether a field was frozen or given a value. */
  boolean hasUsed(@Nullable Object object, Field field) {
    return shadow(object, field) != null;
  }

  /** Stores the fields that the launch wrote. */
  void commit() {
    if (shadows != null) {
      for (Map.Entry<Location, Shadow> entry : shadows.entrySet()) {
        Location location = entry.getKey();
        if (entry.getValue().written()) {
          Members.write(location.field(), location.object(), entry.getValue().value());
        }
      }
    }
  }

  private @Nullable Shadow shadow(@Nullable Object object, Field field) {
    return shadows == null ? null : shadows.get(new Location(object, field));
  }

  private Map<Location, Shadow> shadows() {
    if (shadows == null) {
      shadows = new HashMap<>();
    }
    return shadows;
  }
}
