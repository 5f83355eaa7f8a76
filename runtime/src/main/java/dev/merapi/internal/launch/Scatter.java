package dev.merapi.internal.launch;

import dev.merapi.internal.launch.Columns.Gathered;
import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.Column;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Puts the {@link Columns} that a kernel wrote back into the objects that they came from. */
final class Scatter {
  private final Columns columns;
  private final HostObjects objects;
  private final ClassSpace space;

  Scatter(Columns columns, HostObjects objects, ClassSpace space) {
    this.columns = columns;
    this.objects = objects;
    this.space = space;
  }

  /**
   * Refuses a launch that holds two copies of one object's field and writes either, since the other
   * would not see the write.
   */
  void requireSingleCopies() {
    Map<String, List<Gathered>> byField = new HashMap<>();
    for (List<Gathered> ofArray : columns.byArray()) {
      for (Gathered gathered : ofArray) {
        if (isLeaf(gathered) && !gathered.steps.isEmpty()) {
          Step last = gathered.steps.get(gathered.steps.size() - 1);
          String key = last.owner() + " " + last.name() + " " + gathered.column.part();
          byField.computeIfAbsent(key, unused -> new ArrayList<>()).add(gathered);
        }
      }
    }
    for (List<Gathered> copies : byField.values()) {
      if (copies.stream().anyMatch(copy -> copy.written)) {
        requireSingleCopies(copies);
      }
    }
  }

  private void requireSingleCopies(List<Gathered> copies) {
    int expected = copies.get(0).elements.length;
    Set<Object> holders = Collections.newSetFromMap(new IdentityHashMap<>(expected));
    for (Gathered copy : copies) {
      FieldPath path = columns.path(copy.steps);
      for (Object element : copy.elements) {
        Object holder = path.holder(element);
        Field field = path.lastField(holder);
        if (field != null && field.getDeclaringClass().isRecord()) {
          return;
        }
        if (field != null && (!holders.add(holder) || objects.hasUsed(holder, field))) {
          throw new IllegalArgumentException(
              "The kernel writes the field "
                  + field.getName()
                  + " of objects in an array, and reaches one "
                  + field.getDeclaringClass().getSimpleName()
                  + " twice. Give each element an object of its own, and pass it only there.");
        }
      }
    }
  }

  /** Stores every written column. */
  void run() {
    for (List<Gathered> ofArray : columns.byArray()) {
      for (Gathered gathered : ofArray) {
        if (gathered.written && isLeaf(gathered)) {
          Chunks.run(gathered.elements.length, (from, to) -> putBack(gathered, ofArray, from, to));
        }
      }
    }
  }

  private static boolean isLeaf(Gathered gathered) {
    return !(gathered.values instanceof Object[]);
  }

  private void putBack(Gathered gathered, List<Gathered> siblings, int from, int to) {
    FieldPath path = columns.path(gathered.steps);
    IntFunction<@Nullable Object> values = null;
    for (int index = from; index < to; index++) {
      Object holder = path.holder(gathered.elements[index]);
      Field field = path.lastField(holder);
      // A record's components go back with the record, if it was replaced.
      boolean inPlace =
          gathered.steps.isEmpty() || (field != null && !field.getDeclaringClass().isRecord());
      boolean kept =
          gathered.column.part() == Column.Part.STATE
              && HeapArrays.load(gathered.values, index) == 1;
      if (!inPlace || kept) {
        continue;
      }
      if (values == null) {
        Class<?> type =
            field == null ? gathered.elements.getClass().getComponentType() : field.getType();
        values = reader(gathered, type, siblings);
      }
      if (field == null) {
        gathered.elements[index] = values.apply(index);
      } else {
        Members.write(field, holder, values.apply(index));
      }
    }
  }

  /** Returns what makes the Java value, of a declared type, that a column holds at an index. */
  private IntFunction<@Nullable Object> reader(
      Gathered gathered, Class<?> type, List<Gathered> siblings) {
    Object values = gathered.values;
    if (values instanceof Object[] references) {
      return index -> references[index];
    }
    if (gathered.column.part() == Column.Part.STATE) {
      IntFunction<Object> records = recordReader(gathered.steps, type, siblings);
      return index -> HeapArrays.load(values, index) == 0 ? null : records.apply(index);
    }
    if (gathered.column.part() == Column.Part.ORDINAL) {
      Object[] constants = type.getEnumConstants();
      return index -> {
        int ordinal = (int) HeapArrays.load(values, index);
        return ordinal < 0 ? null : constants[ordinal];
      };
    }
    Class<?> primitive = type.isPrimitive() ? type : values.getClass().getComponentType();
    return index -> Scalars.box(HeapArrays.load(values, index), primitive);
  }

  private IntFunction<Object> recordReader(
      List<Step> steps, Class<?> declared, List<Gathered> siblings) {
    Class<?> type = declared;
    Map<String, Gathered> byComponent = new HashMap<>();
    for (Gathered sibling : siblings) {
      if (sibling.steps.size() == steps.size() + 1 && Columns.startsWith(sibling.steps, steps)) {
        Step step = sibling.steps.get(steps.size());
        // Another fact about a component may have been gathered only to be read.
        if (sibling.written || !byComponent.containsKey(step.name())) {
          byComponent.put(step.name(), sibling);
        }
        type = space.get(step.owner());
      }
    }
    List<Class<?>> types = new ArrayList<>();
    List<IntFunction<@Nullable Object>> readers = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Gathered column = byComponent.get(component.getName());
      if (column == null) {
        throw new IllegalStateException("The plan gathered no column for " + component);
      }
      types.add(component.getType());
      readers.add(reader(column, component.getType(), siblings));
    }
    Constructor<?> canonical = Members.constructor(type, types.toArray(new Class<?>[0]));
    @Nullable Object[] components = new Object[readers.size()];
    return index -> {
      for (int component = 0; component < components.length; component++) {
        components[component] = readers.get(component).apply(index);
      }
      return Members.call(canonical, components);
    };
  }
}
