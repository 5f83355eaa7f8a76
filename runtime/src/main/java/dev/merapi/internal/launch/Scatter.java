package dev.merapi.internal.launch;

import dev.merapi.internal.launch.Columns.Gathered;
import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.Column;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Puts the {@link Columns} that a kernel wrote back into the objects that they came from. */
final class Scatter {
  private final Columns columns;
  private final ClassSpace space;

  Scatter(Columns columns, ClassSpace space) {
    this.columns = columns;
    this.space = space;
  }

  /** Stores every written column. */
  void run() {
    for (List<Gathered> ofArray : columns.byArray()) {
      List<Gathered> written = new ArrayList<>();
      for (Gathered gathered : ofArray) {
        // A record's components go back with the record, if it was replaced.
        if (gathered.written && gathered.isLeaf() && !isComponent(gathered)) {
          written.add(gathered);
        }
      }
      if (!written.isEmpty()) {
        // A chunk's objects stay in the cache from one column to the next.
        Chunks.run(
            written.get(0).elements.length,
            (from, to) -> written.forEach(gathered -> putBack(gathered, ofArray, from, to)));
      }
    }
  }

  private boolean isComponent(Gathered gathered) {
    return !gathered.steps.isEmpty() && space.get(gathered.lastStep().owner()).isRecord();
  }

  private void putBack(Gathered gathered, List<Gathered> siblings, int from, int to) {
    if (gathered.steps.isEmpty()) {
      Class<?> type = gathered.elements.getClass().getComponentType();
      IntFunction<@Nullable Object> values = null;
      for (int index = from; index < to; index++) {
        if (!isKept(gathered, index)) {
          values = values == null ? reader(gathered, type, siblings) : values;
          gathered.elements[index] = values.apply(index);
        }
      }
    } else {
      putInFields(gathered, siblings, from, to);
    }
  }

  private void putInFields(Gathered gathered, List<Gathered> siblings, int from, int to) {
    FieldPath path = columns.path(gathered.steps);
    IntFunction<@Nullable Object> values = null;
    for (int index = from; index < to; index++) {
      Object holder = path.holder(gathered.elements[index]);
      Field field = path.lastField(holder);
      if (field == null || isKept(gathered, index)) {
        continue;
      }
      if (gathered.steps.size() == 1 && gathered.hasTypeOf(field)) {
        index = Movers.write(field, gathered.elements, gathered.values, index, to) - 1;
      } else {
        values = values == null ? reader(gathered, field.getType(), siblings) : values;
        Members.write(field, holder, values.apply(index));
      }
    }
  }

  /** Whether the kernel left the record that was there. */
  private static boolean isKept(Gathered gathered, int index) {
    return gathered.column.part() == Column.Part.STATE
        && HeapArrays.load(gathered.values, index) == 1;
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
    List<Object> components = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Gathered column = byComponent.get(component.getName());
      if (column == null) {
        throw new IllegalStateException("The plan gathered no column for " + component);
      }
      Class<?> held = component.getType();
      components.add(held.isPrimitive() ? column.values : reader(column, held, siblings));
    }
    return Movers.records(type, components.toArray());
  }
}
