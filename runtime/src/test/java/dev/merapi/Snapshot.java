package dev.merapi;

import static org.assertj.core.api.Assertions.fail;

import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The values of all arrays and fields that an object reaches, to be compared or put back. */
final class Snapshot {
  /** A primitive, a constant, or a copy of a primitive array's elements. */
  private record Leaf(String path, Object value, boolean onDevice) {}

  private final List<Leaf> leaves = new ArrayList<>();
  private final List<Runnable> restorers = new ArrayList<>();

  /** The objects on the path being walked. Only cycles are cut, so comparison is by value. */
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());

  Snapshot(Object root) {
    visit("root", root);
  }

  void restore() {
    restorers.forEach(Runnable::run);
  }

  void assertSameState(Snapshot actual) {
    compare(leaves, actual.leaves);
  }

  /** Leaves out device arrays, which a failed launch may have written. */
  void assertSamePlainState(Snapshot actual) {
    compare(plainLeaves(), actual.plainLeaves());
  }

  private List<Leaf> plainLeaves() {
    return leaves.stream().filter(leaf -> !leaf.onDevice()).toList();
  }

  private void visit(String path, Object object) {
    if (object instanceof DeviceArray<?> array) {
      visitDeviceArray(path, array);
    } else if (object instanceof Class<?> type) {
      visitFields(type.getSimpleName(), null, type);
    } else if (object == null || isOpaque(object.getClass())) {
      leaves.add(new Leaf(path, object, false));
    } else if (open.add(object)) {
      if (object.getClass().isArray()) {
        visitArray(path, object);
      } else {
        for (Class<?> type = object.getClass(); !isOpaque(type); type = type.getSuperclass()) {
          visitFields(path, object, type);
        }
      }
      open.remove(object);
    }
  }

  private static boolean isOpaque(Class<?> type) {
    return !type.isArray()
        && (type.getClassLoader() == null || type.getPackageName().equals("dev.merapi.kernel"));
  }

  private <A> void visitDeviceArray(String path, DeviceArray<A> array) {
    A contents = array.toArray();
    leaves.add(new Leaf(path, contents, true));
    restorers.add(() -> array.copyFrom(contents));
  }

  @SuppressWarnings("SuspiciousSystemArraycopy")
  private void visitArray(String path, Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    restorers.add(() -> System.arraycopy(copy, 0, array, 0, length));
    if (array instanceof Object[] elements) {
      leaves.add(new Leaf(path + ".length", length, false));
      for (int index = 0; index < length; index++) {
        visit(path + "[" + index + "]", elements[index]);
      }
    } else {
      leaves.add(new Leaf(path, copy, false));
    }
  }

  private void visitFields(String path, Object object, Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (object == null)) {
        field.setAccessible(true);
        Object value = reflectively(() -> field.get(object));
        if (!Modifier.isFinal(field.getModifiers())) {
          restorers.add(() -> reflectively(() -> set(field, object, value)));
        }
        visit(path + "." + field.getName(), value);
      }
    }
  }

  private static Object set(Field field, Object object, Object value)
      throws IllegalAccessException {
    field.set(object, value);
    return value;
  }

  private interface Access {
    Object run() throws IllegalAccessException;
  }

  private static Object reflectively(Access access) {
    try {
      return access.run();
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }

  private static void compare(List<Leaf> expected, List<Leaf> actual) {
    for (int index = 0; index < Math.min(expected.size(), actual.size()); index++) {
      compare(expected.get(index).path(), expected.get(index).value(), actual.get(index).value());
    }
    compare("the number of values reached", expected.size(), actual.size());
  }

  /** Boxed floats and float arrays compare by bits, with all NaNs alike. */
  private static void compare(String path, Object expected, Object actual) {
    if (Objects.deepEquals(expected, actual)) {
      return;
    }
    if (expected != null && actual != null && expected.getClass().isArray()) {
      compare(path + ".length", Array.getLength(expected), Array.getLength(actual));
      for (int index = 0; index < Array.getLength(expected); index++) {
        compare(path + "[" + index + "]", Array.get(expected, index), Array.get(actual, index));
      }
    }
    fail("%s: expected %s but the launch left %s", path, expected, actual);
  }
}
