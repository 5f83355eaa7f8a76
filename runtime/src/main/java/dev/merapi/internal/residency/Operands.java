package dev.merapi.internal.residency;

import dev.merapi.internal.arrays.ArrayStorage;
import dev.merapi.internal.arrays.View;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Abi;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the objects that stand for arrays in a launch, which need no device: Java arrays,
 * device arrays, arrays of either, and a {@link dev.merapi.internal.dispatch.Launch}'s temporaries
 * and slices.
 */
public final class Operands {
  /** Rows are packed together, so this is all that a plain array's address is sure to have. */
  static final int ALIGNMENT = 16;

  private Operands() {}

  /** The number of elements, or -1 for null. */
  public static int length(@Nullable Object array) {
    if (array == null) {
      return Abi.NULL_LENGTH;
    } else if (array.getClass().isArray()) {
      return Array.getLength(array);
    } else if (array instanceof View<?> view) {
      return view.length();
    } else if (array instanceof Resident temporary) {
      return temporary.length;
    } else if (array instanceof Slice slice) {
      return slice.length();
    }
    throw new IllegalArgumentException(
        "A launch takes only device arrays that Gpu made, not a " + array.getClass().getName());
  }

  /** A view of the elements from {@code from} up to {@code to}, which the array must have. */
  public static Object slice(Object array, int from, int to) {
    if (array instanceof View<?> view) {
      return view.slice(from, to);
    }
    Object whole = array instanceof Slice slice ? slice.whole() : array;
    if (whole instanceof PlainResident temporary) {
      temporary.pin();
    }
    return new Slice(whole, offset(array) + from, to - from);
  }

  /** Whether two references are to the same object, as a temporary and its export are. */
  public static boolean same(@Nullable Object a, @Nullable Object b) {
    return exported(a) == exported(b);
  }

  private static @Nullable Object exported(@Nullable Object array) {
    return array instanceof PlainResident temporary ? temporary.identity() : array;
  }

  /** Whether an array's address on a device, or each of its rows', is a multiple of some bytes. */
  public static boolean isAligned(@Nullable Object array, int bytes) {
    if (array instanceof Object[] rows) {
      for (Object row : rows) {
        if (!isAligned(row, bytes)) {
          return false;
        }
      }
      return true;
    }
    return array == null
        || (bytes <= ALIGNMENT && (long) offset(array) * kind(root(array)).bytes() % bytes == 0);
  }

  /** Whether two arrays, or any of their rows, share an element. */
  public static boolean overlap(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return false;
    } else if (a instanceof Object[] rows) {
      return b instanceof Object[] ? rowsOverlap(a, b) : anyOverlaps(rows, b);
    } else if (b instanceof Object[] rows) {
      return anyOverlaps(rows, a);
    }
    return root(a) == root(b)
        && Math.max(offset(a), offset(b)) < Math.min(offset(a) + length(a), offset(b) + length(b));
  }

  private static boolean anyOverlaps(@Nullable Object[] rows, Object array) {
    for (Object row : rows) {
      if (overlap(row, array)) {
        return true;
      }
    }
    return false;
  }

  private static Object[] roots(List<Object> rows) {
    Object[] roots = new Object[rows.size()];
    for (int i = 0; i < roots.length; i++) {
      roots[i] = root(rows.get(i));
    }
    return roots;
  }

  /** Whether two of the innermost rows of an array of arrays share an element. */
  public static boolean rowsOverlap(Object[] table) {
    List<Object> rows = rows(table);
    Set<Object> shared = Repeats.among(roots(rows));
    if (shared.isEmpty()) {
      return false;
    }
    rows.removeIf(row -> length(row) == 0 || !shared.contains(root(row)));
    rows.sort(Comparator.comparingLong(Operands::offset));
    IdentityHashMap<Object, Object> latest = new IdentityHashMap<>();
    for (Object row : rows) {
      if (overlap(latest.put(root(row), row), row)) {
        return true;
      }
    }
    return false;
  }

  private static boolean rowsOverlap(Object a, Object b) {
    List<Object> rows = rows(a);
    int rowsOfA = rows.size();
    addRows(b, rows);
    Object[] roots = roots(rows);
    Set<Object> shared = Repeats.among(roots);
    if (shared.isEmpty()) {
      return false;
    }
    IdentityHashMap<Object, List<Object>> byRoot = new IdentityHashMap<>();
    for (int i = 0; i < rowsOfA; i++) {
      if (shared.contains(roots[i])) {
        byRoot.computeIfAbsent(roots[i], root -> new ArrayList<>(1)).add(rows.get(i));
      }
    }
    for (Object row : rows.subList(rowsOfA, rows.size())) {
      for (Object other : byRoot.getOrDefault(root(row), List.of())) {
        if (overlap(row, other)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The innermost arrays that are not null: the array itself, if it is of primitives. */
  static List<Object> rows(Object array) {
    List<Object> rows = new ArrayList<>();
    addRows(array, rows);
    return rows;
  }

  private static void addRows(@Nullable Object array, List<Object> rows) {
    if (array instanceof Object[] table) {
      for (Object row : table) {
        addRows(row, rows);
      }
    } else if (array != null) {
      rows.add(array);
    }
  }

  /** The one object that all views of the same elements have in common. */
  public static Object root(Object array) {
    if (array instanceof View<?> view) {
      return view.storage;
    } else if (array instanceof Slice slice) {
      return root(slice.whole());
    }
    return array instanceof PlainResident temporary ? temporary.identity() : array;
  }

  /** The index in its root of an array's first element. */
  public static int offset(Object array) {
    if (array instanceof View<?> view) {
      return view.offset;
    }
    return array instanceof Slice slice ? slice.offset() : 0;
  }

  /** The bytes that a Java array's elements take at most. */
  public static long bytes(Object array) {
    return (long) Array.getLength(array)
        * (array instanceof Object[] ? Long.BYTES : kind(array).bytes());
  }

  /** The kind of a root's elements. */
  public static Kind kind(Object root) {
    if (root instanceof ArrayStorage storage) {
      return storage.kind;
    } else if (root instanceof Resident temporary) {
      return temporary.kind;
    } else if (root instanceof float[]) {
      return Kind.F32;
    } else if (root instanceof int[]) {
      return Kind.I32;
    } else if (root instanceof double[]) {
      return Kind.F64;
    } else if (root instanceof long[]) {
      return Kind.I64;
    } else if (root instanceof byte[]) {
      return Kind.BYTE;
    } else if (root instanceof short[]) {
      return Kind.SHORT;
    } else if (root instanceof char[]) {
      return Kind.CHAR;
    }
    return root instanceof boolean[] ? Kind.BOOL : Kind.REF;
  }
}
