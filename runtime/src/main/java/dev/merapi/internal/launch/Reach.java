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
 * on the way, so that the call sees their present values.
 */
final class Reach {
  private final List<Object> reads = new ArrayList<>();
  private final List<Object> writes = new ArrayList<>();
  private final PlanEffects effects;
  private final HostObjects objects;
  private @Nullable Set<Object> seen;
  private @Nullable Deque<Object> pending;

  Reach(PlanEffects effects, @Nullable Object[] operands, HostObjects objects) {
    this.effects = effects;
    this.objects = objects;
    for (int index = 0; index < operands.length; index++) {
      add(operands[index], effects.writesParameter(index));
    }
    for (PlanEffects.FieldRead read : effects.fieldsRead()) {
      if (read.isStatic()) {
        follow(null, objects.field(null, read.owner(), read.name()), read);
      }
    }
    // A work list, because a chain of objects may be longer than the stack is deep.
    while (pending != null && !pending.isEmpty()) {
      followFields(pending.pop());
    }
  }

  Object[] reads() {
    return reads.toArray();
  }

  Object[] writes() {
    return writes.toArray();
  }

  private void add(@Nullable Object object, boolean written) {
    if (object == null) {
      return;
    }
    if (object instanceof DeviceArray || object.getClass().isArray()) {
      (written ? writes : reads).add(object);
      if (object instanceof Object[] elements) {
        for (Object element : elements) {
          if (element != object) {
            add(element, written);
          }
        }
      }
    } else if (object.getClass().getClassLoader() != null && !effects.fieldsRead().isEmpty()) {
      if (seen == null || pending == null) {
        seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        pending = new ArrayDeque<>(4);
      }
      if (seen.add(object)) {
        pending.push(object);
      }
    }
  }

  private void followFields(Object object) {
    for (PlanEffects.FieldRead read : effects.fieldsRead()) {
      if (!read.isStatic()) {
        Field field = Members.field(object.getClass(), read.owner(), read.name());
        if (field != null) {
          follow(object, field, read);
        }
      }
    }
  }

  private void follow(@Nullable Object object, Field field, PlanEffects.FieldRead read) {
    if (!read.inElements() && !Modifier.isFinal(field.getModifiers())) {
      objects.freeze(object, field);
    }
    if (!field.getType().isPrimitive()) {
      add(objects.getReference(object, field), read.arrayWritten());
    }
  }
}
