package dev.merapi.internal.capture;

import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.reflect.Members;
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
 * Stands in for {@link Reach} where a kernel has no plan. Whatever its operands lead to through
 * arrays and the user's own objects may be written.
 */
public final class UntranslatedReach {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return fieldsOf(type);
        }
      };

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> pending = new ArrayDeque<>();

  private UntranslatedReach() {}

  /** Shows a visitor those arrays and fields. */
  public static void walk(@Nullable Object[] operands, Reach.Visitor visitor) {
    UntranslatedReach reach = new UntranslatedReach();
    reach.addAll(operands);
    while (!reach.pending.isEmpty()) {
      reach.enter(reach.pending.remove(), visitor);
    }
  }

  private void addAll(@Nullable Object[] objects) {
    for (Object object : objects) {
      add(object);
    }
  }

  private void add(@Nullable Object object) {
    if (object != null && !Reach.isInert(object.getClass()) && seen.add(object)) {
      pending.add(object);
    }
  }

  private void enter(Object object, Reach.Visitor visitor) {
    if (object instanceof DeviceArray || object.getClass().isArray()) {
      visitor.array(object, Change.REFERENCES);
      if (object instanceof Object[] elements) {
        addAll(elements);
      }
      return;
    }
    for (Field field : FIELDS.get(object.getClass())) {
      if (!Modifier.isFinal(field.getModifiers())) {
        visitor.field(object, field, FieldAccess.STORE);
      }
      if (!field.getType().isPrimitive()) {
        add(Members.read(field, object));
      }
    }
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    try {
      for (Class<?> owner = type; isUsersOwn(owner); owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
            fields.add(field);
          }
        }
      }
    } catch (NoClassDefFoundError absent) {
      // A library's object may have a field of an optional type.
    }
    return fields;
  }

  private static boolean isUsersOwn(Class<?> type) {
    return type.getClassLoader() != null && !type.getName().startsWith("dev.merapi.internal.");
  }
}
