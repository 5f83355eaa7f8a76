package dev.merapi.internal.marshal;

import dev.merapi.GpuException;
import dev.merapi.internal.Chunks;
import dev.merapi.internal.marshal.Columns.Gathered;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.reflect.Movers;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.Column;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Puts what a kernel changed in its {@link Columns} back into the objects. Nothing else is stored,
 * since other threads may be using the rest.
 */
public final class Scatter {
  /** The work on the columns of one array. */
  private record Target(int length, List<Chunks.Walk> columns) {}

  /** Stores the values at one index and some that follow, and returns the first index left. */
  private interface Store {
    int from(int index, int limit);
  }

  private final Columns columns;
  private final List<Target> targets = new ArrayList<>();

  /** Finds and initialises all that {@link #run} needs, while a failure still leaves no trace. */
  public Scatter(Columns columns) {
    this.columns = columns;
    for (List<Gathered> ofArray : columns.byArray()) {
      List<Chunks.Walk> walks = new ArrayList<>();
      for (Gathered gathered : ofArray) {
        Object original = gathered.original;
        if (original != null && !gathered.steps.isEmpty()) {
          walks.add(
              (from, to) ->
                  storeChanges(gathered.values, original, intoFields(gathered), from, to));
        } else if (original != null) {
          Store store = intoElements(gathered, ofArray);
          if (store != null) {
            walks.add((from, to) -> storeChanges(gathered.values, original, store, from, to));
          }
        }
      }
      if (!walks.isEmpty()) {
        targets.add(new Target(ofArray.get(0).elements.length, walks));
      }
    }
  }

  /** Stores every change. */
  public void run() {
    for (Target target : targets) {
      // A chunk's objects stay in the cache from one column to the next.
      Chunks.run(target.length, (from, to) -> target.columns.forEach(walk -> walk.run(from, to)));
    }
  }

  private static void storeChanges(Object values, Object original, Store store, int from, int to) {
    for (int index = from; index < to; index++) {
      int end = firstUnchanged(values, original, index, to);
      while (index < end) {
        index = store.from(index, end);
      }
    }
  }

  /** The commonest columns have loops of their own, which spare a type test for each element. */
  private static int firstUnchanged(Object values, Object original, int from, int to) {
    int index = from;
    if (values instanceof float[] now && original instanceof float[] then) {
      while (index < to
          && Float.floatToRawIntBits(now[index]) != Float.floatToRawIntBits(then[index])) {
        index++;
      }
    } else if (values instanceof double[] now && original instanceof double[] then) {
      while (index < to
          && Double.doubleToRawLongBits(now[index]) != Double.doubleToRawLongBits(then[index])) {
        index++;
      }
    } else {
      while (index < to && HeapArrays.load(values, index) != HeapArrays.load(original, index)) {
        index++;
      }
    }
    return index;
  }

  private Store intoFields(Gathered gathered) {
    FieldPath path = columns.path(gathered.steps);
    return (index, limit) -> {
      Object holder = path.holder(gathered.elements[index]);
      Field field = path.lastField(holder);
      if (field != null && gathered.steps.size() == 1 && gathered.hasTypeOf(field)) {
        return Movers.write(field, gathered.elements, gathered.values, index, limit);
      } else if (field != null) {
        long bits = HeapArrays.load(gathered.values, index);
        Members.write(field, holder, Scalars.box(bits, field.getType()));
      }
      return index + 1;
    };
  }

  /**
   * Null for a row of another class, which shares a table with those that the kernel stores into.
   */
  private static @Nullable Store intoElements(Gathered gathered, List<Gathered> siblings) {
    Class<?> type = gathered.elements.getClass().getComponentType();
    if (gathered.column.part() != partFor(type)) {
      return null;
    }
    IntFunction<@Nullable Object> values = reader(gathered, type, siblings);
    return (index, limit) -> {
      for (int next = index; next < limit; next++) {
        gathered.elements[next] = values.apply(next);
      }
      return limit;
    };
  }

  private static Column.Part partFor(Class<?> type) {
    if (type.isEnum()) {
      return Column.Part.ORDINAL;
    }
    return type.isRecord() ? Column.Part.STATE : Column.Part.VALUE;
  }

  /** Returns what makes the enum or the record that a column holds at an index. */
  private static IntFunction<@Nullable Object> reader(
      Gathered gathered, Class<?> type, List<Gathered> siblings) {
    Object values = gathered.values;
    if (type.isEnum()) {
      Members.initialize(type);
      Object[] constants = type.getEnumConstants();
      return index -> {
        int ordinal = (int) HeapArrays.load(values, index);
        return ordinal < 0 ? null : constants[ordinal];
      };
    }
    List<Object> components = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Gathered column = writtenColumn(component, gathered.steps, siblings);
      if (column == null) {
        // Storing a record writes all its components, so the kernel stores only null here.
        return index -> null;
      }
      Class<?> held = component.getType();
      components.add(held.isPrimitive() ? column.values : reader(column, held, siblings));
    }
    IntFunction<Object> records = Movers.records(type, components.toArray());
    return index -> HeapArrays.load(values, index) == 0 ? null : remake(type, records, index);
  }

  /** The kernel's own run of the constructor passed, so a failure now is no fault of the kernel. */
  private static Object remake(Class<?> type, IntFunction<Object> records, int index) {
    try {
      return records.apply(index);
    } catch (RuntimeException | AssertionError e) {
      throw new GpuException(
          "The constructor of "
              + type.getName()
              + " accepted a record in the kernel, but threw when the record was copied back."
              + " Its checks must depend on nothing that the kernel changes, nor on inexact"
              + " arithmetic: move them to a static factory method.",
          e);
    }
  }

  private static @Nullable Gathered writtenColumn(
      RecordComponent component, List<Step> record, List<Gathered> siblings) {
    List<Step> steps = new ArrayList<>(record);
    steps.add(new Step(Members.internalName(component.getDeclaringRecord()), component.getName()));
    for (Gathered sibling : siblings) {
      if (sibling.written
          && sibling.column.part() == partFor(component.getType())
          && sibling.steps.size() == steps.size()
          && Columns.startsWith(sibling.steps, steps)) {
        return sibling;
      }
    }
    return null;
  }
}
