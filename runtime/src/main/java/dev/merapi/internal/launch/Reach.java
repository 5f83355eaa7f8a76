package dev.merapi.internal.launch;

import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that a call can reach at the moment it is queued. Finding them also freezes the fields
 * on the way, so that the call sees their present values. Objects inside arrays are not frozen:
 * they belong to the call as their array does, and an earlier call may yet write them.
 */
final class Reach {
  private record Pending(Object object, boolean inArray) {}

  private final List<Object> reads = new ArrayList<>();
  private final List<Object> writes = new ArrayList<>();
  private final PlanEffects effects;
  private final HostObjects objects;
  private @Nullable Set<Object> seen;

  /** Objects outside arrays come first, so that one which is also inside is still frozen. */
  private @Nullable Deque<Pending> pending;

  Reach(PlanEffects effects, @Nullable Object[] operands, HostObjects objects) {
    this.effects = effects;
    this.objects = objects;
    for (int index = 0; index < operands.length; index++) {
      add(operands[index], effects.writesParameter(index), false);
    }
    for (PlanEffects.FieldRead read : effects.fieldsRead()) {
      if (read.isStatic()) {
        follow(null, objects.field(null, read.owner(), read.name()), read, false);
      }
    }
    // A work list, because a chain of objects may be longer than the stack is deep.
    while (pending != null && !pending.isEmpty()) {
      followFields(pending.removeFirst());
    }
  }

  Object[] reads() {
    return reads.toArray();
  }

  Object[] writes() {
    return writes.toArray();
  }

  private void add(@Nullable Object object, boolean written, boolean inArray) {
    if (object == null) {
      return;
    }
    if (object instanceof DeviceArray || object.getClass().isArray()) {
      (written ? writes : reads).add(object);
      // An array of Object may hold itself.
      if (object instanceof Object[] elements
          && (object.getClass() != Object[].class || isNew(object))) {
        for (Object element : elements) {
          add(element, written, true);
        }
      }
    } else if (object.getClass().getClassLoader() != null && !effects.fieldsRead().isEmpty()) {
      if (pending == null) {
        pending = new ArrayDeque<>(4);
      }
      if (inArray) {
        pending.addLast(new Pending(object, true));
      } else {
        pending.addFirst(new Pending(object, false));
      }
    }
  }

  private boolean isNew(Object object) {
    if (seen == null) {
      seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    }
    return seen.add(object);
  }

  private void followFields(Pending next) {
    Object object = next.object();
    if (!isNew(object)) {
      return;
    }
    for (PlanEffects.FieldRead read : effects.fieldsRead()) {
      Field field =
          read.isStatic() ? null : Members.field(object.getClass(), read.owner(), read.name());
      if (field != null) {
        follow(object, field, read, next.inArray());
      }
    }
  }

  private void follow(
      @Nullable Object object, Field field, PlanEffects.FieldRead read, boolean inArray) {
    if (!inArray && !read.inElements() && !Modifier.isFinal(field.getModifiers())) {
      objects.freeze(object, field);
    }
    if (!field.getType().isPrimitive()) {
      add(objects.getReference(object, field), read.arrayWritten(), inArray);
    }
  }
}
