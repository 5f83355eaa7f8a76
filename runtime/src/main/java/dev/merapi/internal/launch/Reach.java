package dev.merapi.internal.launch;

import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that a call can reach at the moment it is queued. Finding them also freezes the fields
 * on the way, so that the call sees their present values. Objects inside arrays are not frozen:
 * they belong to the call as their array does, and an earlier call may yet write them.
 */
final class Reach {
  private record Pending(Object object, boolean inArray) {}

  private final PlanEffects effects;
  private final HostObjects objects;

  // Most calls reach two or three arrays and one object, and should make little garbage.
  private @Nullable Object[] reads = new Object[2];
  private @Nullable Object[] writes = new Object[2];
  private int readCount;
  private int writeCount;
  private @Nullable Object firstSeen;
  private @Nullable Set<Object> seen;
  private boolean isFollowing;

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
      Pending next = pending.removeFirst();
      followFields(next.object(), next.inArray());
    }
  }

  /** The arrays that are only read, and perhaps some nulls. */
  @Nullable Object[] reads() {
    return reads;
  }

  /** The arrays that may be written, likewise. */
  @Nullable Object[] writes() {
    return writes;
  }

  private static @Nullable Object[] with(@Nullable Object[] arrays, int index, Object array) {
    @Nullable Object[] grown = index < arrays.length ? arrays : Arrays.copyOf(arrays, 2 * index);
    grown[index] = array;
    return grown;
  }

  private void add(@Nullable Object object, boolean written, boolean inArray) {
    if (object == null) {
      return;
    }
    if (object instanceof DeviceArray || object.getClass().isArray()) {
      if (written) {
        writes = with(writes, writeCount++, object);
      } else {
        reads = with(reads, readCount++, object);
      }
      // An array of Object may hold itself.
      if (object instanceof Object[] elements
          && (object.getClass() != Object[].class || isNew(object))) {
        for (Object element : elements) {
          add(element, written, true);
        }
      }
    } else if (object.getClass().getClassLoader() != null && !effects.fieldsRead().isEmpty()) {
      followSoon(object, inArray);
    }
  }

  private void followSoon(Object object, boolean inArray) {
    if (!inArray && !isFollowing) {
      followFields(object, false);
      return;
    }
    if (pending == null) {
      pending = new ArrayDeque<>(4);
    }
    if (inArray) {
      pending.addLast(new Pending(object, true));
    } else {
      pending.addFirst(new Pending(object, false));
    }
  }

  private boolean isNew(Object object) {
    if (firstSeen == null) {
      firstSeen = object;
      return true;
    } else if (object == firstSeen) {
      return false;
    }
    if (seen == null) {
      seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    }
    return seen.add(object);
  }

  private void followFields(Object object, boolean inArray) {
    if (!isNew(object)) {
      return;
    }
    isFollowing = true;
    for (PlanEffects.FieldRead read : effects.fieldsRead()) {
      Field field =
          read.isStatic() ? null : Members.field(object.getClass(), read.owner(), read.name());
      if (field != null) {
        follow(object, field, read, inArray);
      }
    }
    isFollowing = false;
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
