package dev.merapi.internal.launch;

import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.reflect.Members;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arrays and objects that a launch may write. */
final class WrittenObjects implements Reach.Visitor {
  private final Set<Object> written = Collections.newSetFromMap(new IdentityHashMap<>());

  WrittenObjects(Variant variant, @Nullable Object[] operands) {
    Reach.walk(variant, operands, this);
  }

  @Override
  public void array(Object array, Change change) {
    if (change.writes(array)) {
      written.add(array);
    }
  }

  @Override
  public void field(@Nullable Object holder, Field field, FieldAccess access) {
    if (holder != null && access != FieldAccess.READ) {
      written.add(holder);
    }
  }

  /**
   * Whether an object is one of them, or leads to one through elements, open fields and the JDK's
   * containers.
   */
  boolean areReachedFrom(Object start) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<@Nullable Object> pending = new ArrayList<>();
    pending.add(start);
    while (!pending.isEmpty()) {
      Object object = pending.remove(pending.size() - 1);
      if (written.contains(object)) {
        return true;
      } else if (object != null && !(object instanceof DeviceArray) && seen.add(object)) {
        addReferences(object, pending);
      }
    }
    return false;
  }

  /** The JDK's fields are closed, so its containers are asked what they hold. */
  private static void addContents(Object object, List<@Nullable Object> references) {
    if (object instanceof Collection<?> collection) {
      references.addAll(collection);
    } else if (object instanceof Map<?, ?> map) {
      references.addAll(map.keySet());
      references.addAll(map.values());
    } else if (object instanceof Optional<?> optional) {
      references.add(optional.orElse(null));
    } else if (object instanceof Buffer buffer && buffer.hasArray()) {
      references.add(buffer.array());
    }
  }

  private static void addReferences(Object object, List<@Nullable Object> references) {
    if (object instanceof Object[] elements) {
      references.addAll(Arrays.asList(elements));
    } else if (object.getClass().getClassLoader() == null) {
      addContents(object, references);
    }
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && !field.getType().isPrimitive()
            && field.trySetAccessible()) {
          references.add(Members.read(field, object));
        }
      }
    }
  }
}
