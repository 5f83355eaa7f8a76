package dev.merapi.internal.program;

import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.internal.reflect.Members;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.AccessPath.Step;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tests, at each launch, that the objects at a path have classes that a program was made for. */
final class Guard implements Predicate<Object> {
  private final AccessPath path;
  private final List<WeakReference<Class<?>>> admitted = new ArrayList<>();
  private final ClassSpace space;

  Guard(AccessPath path, Collection<Class<?>> classes, ClassSpace space) {
    this.path = path;
    this.space = space;
    for (Class<?> type : classes) {
      admitted.add(new WeakReference<>(type));
    }
  }

  boolean holds(@Nullable Object[] operands) {
    return allAt(path, operands, space, this);
  }

  @Override
  public boolean test(Object object) {
    for (int index = 0; index < admitted.size(); index++) {
      if (admitted.get(index).refersTo(object.getClass())) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether every object at a path passes a test. Nulls on the way lead to no object. */
  static boolean allAt(
      AccessPath path, @Nullable Object[] operands, ClassSpace space, Predicate<Object> test) {
    if (path.parameter() != AccessPath.STATIC) {
      return allFrom(operands[path.parameter()], path.steps(), 0, test);
    }
    Step first = path.steps().get(0);
    Field field = Members.field(space.get(first.owner()), "", first.name());
    return field == null || allFrom(Members.read(field, null), path.steps(), 1, test);
  }

  private static boolean allFrom(
      @Nullable Object object, List<Step> steps, int next, Predicate<Object> test) {
    if (object == null) {
      return true;
    }
    if (next == steps.size()) {
      return test.test(object);
    }
    Step step = steps.get(next);
    if (!step.isElement()) {
      // In an array of mixed classes, only some elements have the field.
      Field field = Members.field(object.getClass(), step.owner(), step.name());
      return field == null || allFrom(Members.read(field, object), steps, next + 1, test);
    }
    if (object instanceof Object[] elements) {
      for (Object element : elements) {
        if (!allFrom(element, steps, next + 1, test)) {
          return false;
        }
      }
    }
    return true;
  }
}
