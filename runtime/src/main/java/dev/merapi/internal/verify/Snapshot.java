package dev.merapi.internal.verify;

import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.Grid;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values of the arrays and fields that some objects reach, to be compared or put back. */
public final class Snapshot {
  /** A value and the way to it. As a leaf, a primitive, a constant, or a copy of an array. */
  private record Named(String path, @Nullable Object value) {}

  private final Predicate<Field> followed;
  private final List<Named> plain = new ArrayList<>();
  private final List<Named> onDevice = new ArrayList<>();
  private final List<Runnable> restorers = new ArrayList<>();

  /** The elements of each plain array of primitives, and of each device array. */
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  private final Deque<Named> pending = new ArrayDeque<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * Copies what some named roots reach. A class stands for its static fields.
   *
   * @param followed which fields to look at, besides the components of records
   */
  public Snapshot(Map<String, @Nullable Object> roots, Predicate<Field> followed) {
    this.followed = followed;
    roots.forEach((name, root) -> pending.add(new Named(name, root)));
    while (!pending.isEmpty()) {
      Named next = pending.remove();
      visit(next.path(), next.value());
    }
  }

  /** Gives every array and field the value that it had. */
  public void restore() {
    restorers.forEach(Runnable::run);
    copies.forEach((array, copy) -> restore(array, copy, 0, Array.getLength(copy)));
  }

  /** As {@link #restore()}, but of arrays of primitives only the elements that a kernel writes. */
  void restore(Function<Object, BitSet> written) {
    restorers.forEach(Runnable::run);
    copies.forEach(
        (array, copy) ->
            forEachRun(written.apply(array), (from, to) -> restore(array, copy, from, to)));
  }

  /** Takes from a later snapshot the elements of older arrays that a kernel does not write. */
  void adoptUnwritten(Snapshot later, Function<Object, BitSet> written) {
    copies.forEach(
        (array, copy) -> {
          Object source = later.copies.get(array);
          if (source != null) {
            BitSet others = written.apply(array);
            others.flip(0, Array.getLength(copy));
            forEachRun(others, (from, to) -> System.arraycopy(source, from, copy, from, to - from));
          }
        });
  }

  private static void forEachRun(BitSet indices, BiConsumer<Integer, Integer> action) {
    for (int from = indices.nextSetBit(0); from >= 0; ) {
      int to = indices.nextClearBit(from);
      action.accept(from, to);
      from = indices.nextSetBit(to);
    }
  }

  private static void restore(Object array, Object copy, int from, int to) {
    if (array instanceof DeviceArray<?> whole) {
      restorePart(whole.slice(from, to), copy, from);
    } else {
      System.arraycopy(copy, from, array, from, to - from);
    }
  }

  private static <A> void restorePart(DeviceArray<A> part, Object copy, int from) {
    A elements = part.toArray();
    System.arraycopy(copy, from, elements, 0, part.length());
    part.copyFrom(elements);
  }

  /** Describes the first value that a launch left otherwise than here, or returns null. */
  public @Nullable String difference(Snapshot launched, Tolerance tolerance) {
    String difference = difference(plain, launched.plain, tolerance);
    return difference != null ? difference : difference(onDevice, launched.onDevice, tolerance);
  }

  /**
   * Does as {@link #difference}, less the device arrays, which a failed launch may have written.
   */
  public @Nullable String plainDifference(Snapshot launched) {
    return difference(plain, launched.plain, Tolerance.NONE);
  }

  private void visit(String path, @Nullable Object object) {
    if (object instanceof DeviceArray<?> array) {
      visitDeviceArray(path, array);
    } else if (object instanceof Class<?> type) {
      visitFields(path, null, type);
    } else if (object == null || isOpaque(object.getClass())) {
      plain.add(new Named(path, object));
    } else if (object instanceof Record || seen.add(object)) {
      // Records are values, so whether two are one object must not matter.
      if (object.getClass().isArray()) {
        visitArray(path, object);
      }
      for (Class<?> type = object.getClass(); !isOpaque(type); type = type.getSuperclass()) {
        visitFields(path, object, type);
      }
    }
  }

  private static boolean isOpaque(Class<?> type) {
    return !type.isArray() && (type.getClassLoader() == null || type == Grid.class);
  }

  private <A> void visitDeviceArray(String path, DeviceArray<A> array) {
    A contents;
    try {
      contents = array.toArray();
    } catch (IllegalStateException closed) {
      // The launch throws this for itself, if it uses the array.
      return;
    }
    onDevice.add(new Named(path, contents));
    copies.put(array, contents);
  }

  private void visitArray(String path, Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (array instanceof Object[] elements) {
      restorers.add(() -> restoreChanged(elements, (Object[]) copy));
      plain.add(new Named(path + ".length", length));
      for (int index = 0; index < length; index++) {
        pending.add(new Named(path + "[" + index + "]", elements[index]));
      }
    } else {
      plain.add(new Named(path, copy));
      copies.put(array, copy);
    }
  }

  private static void restoreChanged(Object[] elements, Object[] copy) {
    for (int index = 0; index < copy.length; index++) {
      if (!Operands.same(elements[index], copy[index])) {
        elements[index] = copy[index];
      }
    }
  }

  private void visitFields(String path, @Nullable Object object, Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) == (object == null)
          && (object instanceof Record || followed.test(field))) {
        Object value = Members.read(Members.open(field), object);
        if (!Modifier.isFinal(field.getModifiers())) {
          restorers.add(() -> Members.write(field, object, value));
        }
        pending.add(new Named(path + "." + field.getName(), value));
      }
    }
  }

  private static @Nullable String difference(
      List<Named> expected, List<Named> actual, Tolerance tolerance) {
    for (int index = 0; index < Math.min(expected.size(), actual.size()); index++) {
      String difference = difference(expected.get(index), actual.get(index).value(), tolerance);
      if (difference != null) {
        return difference;
      }
    }
    return describe("the number of values reached", expected.size(), actual.size());
  }

  private static @Nullable String difference(
      Named leaf, @Nullable Object actual, Tolerance tolerance) {
    Object expected = leaf.value();
    if (Objects.deepEquals(expected, actual)) {
      return null;
    }
    if (expected == null
        || actual == null
        || !expected.getClass().isArray()
        || !actual.getClass().isArray()) {
      return tolerance.allows(expected, actual, Tolerance.magnitude(expected))
          ? null
          : describe(leaf.path(), expected, actual);
    }
    int length = Array.getLength(expected);
    double largest = 0;
    for (int index = 0; index < length; index++) {
      largest = Math.max(largest, Tolerance.magnitude(Array.get(expected, index)));
    }
    String difference = describe(leaf.path() + ".length", length, Array.getLength(actual));
    for (int index = 0; difference == null && index < length; index++) {
      Object wanted = Array.get(expected, index);
      Object found = Array.get(actual, index);
      if (!wanted.equals(found) && !tolerance.allows(wanted, found, largest)) {
        difference = describe(leaf.path() + "[" + index + "]", wanted, found);
      }
    }
    return difference;
  }

  private static @Nullable String describe(
      String path, @Nullable Object expected, @Nullable Object actual) {
    return Objects.equals(expected, actual)
        ? null
        : path + " is " + actual + " after the launch, and should be " + expected;
  }
}
