package dev.merapi.internal.marshal;

import dev.merapi.internal.Chunks;
import dev.merapi.internal.reflect.ArrayClasses;
import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows arrays of objects to a device as arrays of primitives, one for each field that a kernel
 * uses. Within a launch an array and a {@link Column} always give the same result, so arrays that
 * alias still do.
 */
public final class Columns {
  /** One fact about each element of one array. */
  static final class Gathered {
    final @Nullable Object[] elements;

    /** The steps after the one to the element. */
    final List<Step> steps;

    final Column column;
    final Type type;
    final Object values;
    boolean written;

    /** The values as they were gathered, if the kernel may change them and they go back singly. */
    @Nullable Object original;

    private Gathered(
        @Nullable Object[] elements, List<Step> steps, Column column, Type type, Object values) {
      this.type = type;
      this.elements = elements;
      this.steps = steps;
      this.column = column;
      this.values = values;
    }

    /** Whether it holds primitives, and not rows. */
    boolean isLeaf() {
      return !(values instanceof Object[]);
    }

    /** Whether its values are those of a field of a primitive type, just as they are. */
    boolean hasTypeOf(Field field) {
      return field.getType() == values.getClass().getComponentType();
    }

    Step lastStep() {
      return steps.get(steps.size() - 1);
    }
  }

  private final HostObjects objects;
  private final ClassSpace space;
  private @Nullable IdentityHashMap<Object, List<Gathered>> byArray;
  private @Nullable IdentityHashMap<@Nullable Object[], Reached> ways;
  private @Nullable IdentityHashMap<Column, FieldPath> paths;
  private @Nullable IdentityHashMap<Object, Integer> identities;

  public Columns(HostObjects objects, ClassSpace space) {
    this.objects = objects;
    this.space = space;
  }

  /** Returns what was gathered from each array. */
  Iterable<List<Gathered>> byArray() {
    return byArray == null ? List.of() : byArray.values();
  }

  /** Returns a column that has no dimension and holds a primitive. */
  public long gatherBits(@Nullable Object root, Column column, Kind kind) {
    if (column.part() == Column.Part.ANY_NULL) {
      return anyNull(root, column.steps()) ? 1 : 0;
    }
    return bits(follow(root, column), column, kind);
  }

  /** Follows a column that has no dimension. A host loop comes by the same way again and again. */
  private @Nullable Object follow(@Nullable Object root, Column column) {
    if (column.steps().isEmpty()) {
      return root;
    } else if (paths == null) {
      paths = new IdentityHashMap<>();
    }
    FieldPath path = paths.get(column);
    if (path == null) {
      path = path(column.steps());
      paths.put(column, path);
    }
    return path.end(root);
  }

  private boolean anyNull(@Nullable Object start, List<Step> steps) {
    int fields = leadingFields(steps);
    Object reached = fields == 0 ? start : path(steps.subList(0, fields)).end(start);
    if (fields == steps.size() || !(reached instanceof Object[] elements)) {
      return reached == null;
    }
    List<Step> rest = steps.subList(fields + 1, steps.size());
    boolean isLast = leadingFields(rest) == rest.size();
    for (Object next : isLast ? ends(elements, rest) : elements) {
      if (isLast ? next == null : anyNull(next, rest)) {
        return true;
      }
    }
    return false;
  }

  /** Returns a column that is an array or an object. */
  public @Nullable Object gather(@Nullable Object root, Column column, Type type) {
    return leadingFields(column.steps()) == column.steps().size()
        ? ArrayClasses.orNull(follow(root, column), type)
        : gather(root, column.steps(), column, type);
  }

  private @Nullable Object gather(
      @Nullable Object start, List<Step> steps, Column column, Type type) {
    int fields = leadingFields(steps);
    Object reached = fields == 0 ? start : path(steps.subList(0, fields)).end(start);
    if (fields == steps.size()) {
      return ArrayClasses.orNull(reached, type);
    }
    if (!(reached instanceof Object[] elements)) {
      return null;
    }
    List<Step> rest = steps.subList(fields + 1, steps.size());
    Gathered gathered = known(elements, rest, column, type);
    if (gathered == null) {
      gathered = new Gathered(elements, rest, column, type, collect(elements, rest, column, type));
      gatheredFrom(elements).add(gathered);
    } else if (column.written() && !gathered.written && !gathered.isLeaf()) {
      // The rows are all known too, and must learn that they are written.
      collect(elements, rest, column, type);
    }
    if (column.written() && !gathered.written) {
      gathered.written = true;
      if (gathered.isLeaf() && !isComponent(gathered)) {
        gathered.original = HeapArrays.allocate(type.kind(), elements.length);
        System.arraycopy(gathered.values, 0, gathered.original, 0, elements.length);
      }
    }
    return gathered.values;
  }

  /** A record's components go back with the record, if it was replaced. */
  private boolean isComponent(Gathered gathered) {
    return !gathered.steps.isEmpty() && space.get(gathered.lastStep().owner()).isRecord();
  }

  private Object collect(@Nullable Object[] elements, List<Step> steps, Column column, Type type) {
    if (type.loaded().isReference()) {
      @Nullable Object[] rows = new Object[elements.length];
      for (int index = 0; index < rows.length; index++) {
        rows[index] = gather(elements[index], steps, column, type.loaded());
      }
      return rows;
    }
    Object values = HeapArrays.allocate(type.kind(), elements.length);
    // A value's own field is read last and apart, so that a primitive needs no box.
    int shared = column.part() == Column.Part.VALUE ? Math.max(steps.size() - 1, 0) : steps.size();
    @Nullable Object[] starts = ends(elements, steps.subList(0, shared));
    Gathered rest = new Gathered(starts, steps.subList(shared, steps.size()), column, type, values);
    if (column.part() == Column.Part.IDENTITY) {
      fill(rest, type.kind(), 0, elements.length);
    } else {
      Chunks.run(elements.length, (from, to) -> fill(rest, type.kind(), from, to));
    }
    return values;
  }

  private @Nullable Object[] ends(@Nullable Object[] elements, List<Step> fields) {
    if (fields.isEmpty()) {
      return elements;
    } else if (ways == null) {
      ways = new IdentityHashMap<>();
    }
    return ways.computeIfAbsent(elements, Reached::new).follow(fields, objects).ends;
  }

  /** Fills in a column that is at most one step from its elements. */
  private void fill(Gathered gathered, Kind kind, int from, int to) {
    // Nearly every kernel wants this column, so it has a loop of its own.
    if (gathered.column.part() == Column.Part.STATE && gathered.values instanceof byte[] states) {
      for (int index = from; index < to; index++) {
        states[index] = (byte) (gathered.elements[index] == null ? 0 : 1);
      }
      return;
    }
    FieldPath path = path(gathered.steps);
    for (int index = from; index < to; ) {
      Object holder = gathered.elements[index];
      Field field = path.lastField(holder);
      int end =
          field != null && gathered.hasTypeOf(field)
              ? objects.readRun(field, gathered.elements, gathered.values, index, to)
              : index;
      if (end > index) {
        index = end;
      } else {
        HeapArrays.store(gathered.values, index++, bits(path.end(holder), gathered.column, kind));
      }
    }
  }

  private long bits(@Nullable Object value, Column column, Kind kind) {
    return switch (column.part()) {
      case VALUE -> isBox(value) ? Scalars.unbox(value, Scalars.javaType(kind)) : 0;
      case STATE -> value == null ? 0 : 1;
      case ANY_NULL -> value == null ? 1 : 0;
      case ORDINAL -> value instanceof Enum<?> constant ? constant.ordinal() : -1;
      case IDENTITY -> value == null ? 0 : identity(value);
      case CLASS -> value == null ? -1 : classIndex(value, column.classes());
    };
  }

  private static boolean isBox(@Nullable Object value) {
    // The methods of any other Number are code that the kernel may never run.
    return value instanceof Integer
        || value instanceof Double
        || value instanceof Float
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Boolean
        || value instanceof Character;
  }

  private int identity(Object object) {
    if (identities == null) {
      identities = new IdentityHashMap<>();
    }
    Integer next = identities.size() + 1;
    Integer known = identities.putIfAbsent(object, next);
    return known == null ? next : known;
  }

  private int classIndex(Object object, List<String> names) {
    for (int index = 0; index < names.size(); index++) {
      if (space.find(names.get(index)) == object.getClass()) {
        return index;
      }
    }
    return -1;
  }

  private @Nullable Gathered known(Object elements, List<Step> steps, Column column, Type type) {
    for (Gathered gathered : gatheredFrom(elements)) {
      if (gathered.type == type
          && gathered.column.part() == column.part()
          && gathered.column.classes().equals(column.classes())
          && gathered.steps.size() == steps.size()
          && startsWith(gathered.steps, steps)) {
        return gathered;
      }
    }
    return null;
  }

  private List<Gathered> gatheredFrom(Object elements) {
    if (byArray == null) {
      byArray = new IdentityHashMap<>();
    }
    return byArray.computeIfAbsent(elements, unused -> new ArrayList<>());
  }

  FieldPath path(List<Step> fields) {
    return new FieldPath(fields, objects);
  }

  static boolean startsWith(List<Step> steps, List<Step> prefix) {
    for (int index = 0; index < prefix.size(); index++) {
      if (index == steps.size()
          || !steps.get(index).name().equals(prefix.get(index).name())
          || !steps.get(index).owner().equals(prefix.get(index).owner())) {
        return false;
      }
    }
    return true;
  }

  /** Returns how many steps come before the first that goes to an array's elements. */
  static int leadingFields(List<Step> steps) {
    int count = 0;
    while (count < steps.size() && !steps.get(count).isElement()) {
      count++;
    }
    return count;
  }
}
