package dev.merapi.internal.capture;

import dev.merapi.internal.program.PlanEffects;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.PlanEffects.FieldUse;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.reflect.Members;
import dev.merapi.kernel.DeviceArray;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the arrays and fields that a call can reach, and says what it may do to each. */
public final class Reach {
  /** What a call may do to a field. */
  public enum FieldAccess {
    READ,
    /** Its serial code stores to the field. */
    STORE,
    /** It writes the field in every object of an array, and so owns it as it would an array. */
    SCATTER
  }

  /** Is shown each array and each field that is not final, perhaps more than once. */
  public interface Visitor {
    /**
     * Is shown a Java array or a device array, before its elements are read.
     *
     * @param change what may be done to it, or through it
     */
    void array(Object array, Change change);

    /** Is shown a field, whose holder is null if it is static. */
    default void field(@Nullable Object holder, Field field, FieldAccess access) {}

    /** Returns what the call will find in a field that was just shown, and that it reads. */
    default @Nullable Object reference(@Nullable Object holder, Field field) {
      return Members.read(field, holder);
    }
  }

  private record Pending(Object object, Change change, boolean inArray) {}

  /**
   * Up to this depth objects are walked without a note of having been seen, which would cost more
   * than the walk. Deeper ones wait in a work list, since they may form long chains or cycles.
   */
  private static final int SHALLOW = 4;

  private static final ClassValue<Boolean> INERT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isInert(type, new ArrayDeque<>());
        }
      };

  private final List<FieldUse> uses;
  private final Visitor visitor;

  // Most calls reach two or three arrays and one object, and should make little garbage.
  private @Nullable IdentityHashMap<Object, Integer> seen;
  private @Nullable Deque<Pending> pending;
  private int depth;
  private @Nullable IdentityHashMap<Class<?>, @Nullable Field[]> fieldsByClass;

  private Reach(List<FieldUse> uses, Visitor visitor) {
    this.uses = uses;
    this.visitor = visitor;
  }

  /** Shows a visitor what a variant's plan can reach from some operands. */
  public static void walk(Variant variant, @Nullable Object[] operands, Visitor visitor) {
    PlanEffects effects = variant.effects();
    Reach reach = new Reach(effects.fields(), visitor);
    for (int index = 0; index < operands.length; index++) {
      reach.add(operands[index], effects.changeOfParameter(index), false);
    }
    for (int index = 0; index < reach.uses.size(); index++) {
      FieldUse use = reach.uses.get(index);
      Field field =
          use.isStatic()
              ? Members.field(variant.space().get(use.owner()), use.owner(), use.name())
              : null;
      if (field != null) {
        reach.follow(null, field, use, Change.REFERENCES, false);
      }
    }
    reach.finish();
  }

  /**
   * Whether a value of some type leads to nothing that can change, and has one possible class. What
   * a call reaches, and which variant serves it, then do not depend on the value.
   */
  static boolean isInert(Class<?> type) {
    return INERT.get(type);
  }

  private static boolean isInert(Class<?> type, Deque<Class<?>> enclosing) {
    boolean isPlainEnum = type.isEnum() && Modifier.isFinal(type.getModifiers());
    if (!(type.isRecord() || isPlainEnum) || enclosing.contains(type)) {
      return type == String.class
          || MethodType.methodType(type).unwrap().returnType().isPrimitive();
    }
    enclosing.push(type);
    for (Field field : type.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (!Modifier.isStatic(modifiers)
          && !(Modifier.isFinal(modifiers) && isInert(field.getType(), enclosing))) {
        return false;
      }
    }
    enclosing.pop();
    return true;
  }

  private void finish() {
    while (pending != null && !pending.isEmpty()) {
      Pending next = pending.remove();
      depth = SHALLOW;
      enter(next.object(), next.change(), next.inArray());
    }
  }

  private void add(@Nullable Object object, Change change, boolean inArray) {
    if (object == null) {
      return;
    }
    boolean isArray = object instanceof DeviceArray || object.getClass().isArray();
    if (isArray) {
      visitor.array(object, change);
    }
    boolean leadsOn =
        isArray
            ? object instanceof Object[] && !isInert(object.getClass().getComponentType())
            : !uses.isEmpty() && object.getClass().getClassLoader() != null;
    if (leadsOn && depth < SHALLOW) {
      enter(object, change, inArray);
    } else if (leadsOn && isNew(object, change, inArray)) {
      if (pending == null) {
        pending = new ArrayDeque<>();
      }
      pending.add(new Pending(object, change, inArray));
    }
  }

  private boolean isNew(Object object, Change change, boolean inArray) {
    if (seen == null) {
      seen = new IdentityHashMap<>();
    }
    int way = 1 << (2 * change.ordinal() + (inArray ? 1 : 0));
    int ways = seen.getOrDefault(object, 0);
    seen.put(object, ways | way);
    return (ways & way) == 0;
  }

  private void enter(Object object, Change change, boolean inArray) {
    if (object instanceof Object[] elements) {
      // A long array that many objects share would otherwise be walked once for each.
      if (depth == 0 || depth >= SHALLOW || isNew(object, change, inArray)) {
        depth++;
        for (Object element : elements) {
          add(element, change, true);
        }
        depth--;
      }
      return;
    }
    depth++;
    @Nullable Field[] fields = inArray ? fieldsOf(object.getClass()) : null;
    for (int index = 0; index < uses.size(); index++) {
      FieldUse use = uses.get(index);
      Field field = fields != null ? fields[index] : fieldOf(object.getClass(), use);
      if (field != null) {
        follow(object, field, use, change, inArray);
      }
    }
    depth--;
  }

  private static @Nullable Field fieldOf(Class<?> type, FieldUse use) {
    return use.isStatic() ? null : Members.field(type, use.owner(), use.name());
  }

  private @Nullable Field[] fieldsOf(Class<?> type) {
    @Nullable Field[] fields = fieldsByClass == null ? null : fieldsByClass.get(type);
    if (fields == null) {
      fields = new Field[uses.size()];
      for (int index = 0; index < fields.length; index++) {
        fields[index] = fieldOf(type, uses.get(index));
      }
      if (fieldsByClass == null) {
        fieldsByClass = new IdentityHashMap<>();
      }
      fieldsByClass.put(type, fields);
    }
    return fields;
  }

  /** Follows a field of an object through which the call may make some change. */
  private void follow(
      @Nullable Object holder, Field field, FieldUse use, Change change, boolean inArray) {
    boolean isRead = inArray ? use.isRead() : use.isReadAlone();
    boolean isFinal = Modifier.isFinal(field.getModifiers());
    boolean mayWrite = change != Change.NONE;
    FieldAccess access = isRead ? FieldAccess.READ : null;
    if (mayWrite && inArray && use.isScattered() && !field.getType().isArray()) {
      access = FieldAccess.SCATTER;
    } else if (mayWrite && use.isStored()) {
      access = FieldAccess.STORE;
    }
    if (access != null && !isFinal) {
      visitor.field(holder, field, access);
    }
    if (isRead && !isInert(field.getType())) {
      Object value = isFinal ? Members.read(field, holder) : visitor.reference(holder, field);
      add(value, change.atMost(use.change()), inArray);
    }
  }
}
