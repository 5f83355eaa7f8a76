package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which array values may share elements, and how the host can tell at launch. */
public final class Aliases {
  private final Set<Value> parameters;
  private final boolean storesReferences;

  public Aliases(Function function) {
    parameters = new HashSet<>(function.parameters());
    boolean stores = false;
    for (Instruction instruction : function.body().flatten()) {
      List<Value> operands = instruction.operands();
      stores |=
          switch (instruction.opcode()) {
            case STORE, PUT_FIELD, PUT_STATIC ->
                operands.get(operands.size() - 1).type().isReference();
            default -> false;
          };
    }
    storesReferences = stores;
  }

  /** Whether the function stores an array or an object anywhere. */
  public boolean storesReferences() {
    return storesReferences;
  }

  /** The array that a view or a marker stands for. */
  public static Value root(Value array) {
    Instruction definition = array.definition();
    if (definition instanceof Ops.Slice slice) {
      return root(slice.array());
    }
    return definition instanceof Ops.Reduced marker ? root(marker.value()) : array;
  }

  /** The {@code @Reduce} marker on this array, or on the one that it is a row or a view of. */
  public static Ops.@Nullable Reduced marker(Value array) {
    Instruction definition = array.definition();
    if (definition instanceof Ops.Row row) {
      return marker(row.array());
    }
    return definition instanceof Ops.Slice slice
        ? marker(slice.array())
        : array.definedBy(Ops.Reduced.class);
  }

  public boolean mayOverlap(Value a, Value b) {
    if (a.type() != b.type()) {
      return false;
    }
    Value first = root(a);
    Value second = root(b);
    return first.equals(second)
        || !((isFresh(first) && isKnown(second)) || (isFresh(second) && isKnown(first)));
  }

  /** As {@link #mayOverlap}, but an array of arrays stands for the elements of all its rows. */
  public boolean mayShareElements(Value a, Value b) {
    boolean rows = a.type().rank() > 1 || b.type().rank() > 1;
    return rows ? a.type().kind() == b.type().kind() : mayOverlap(a, b);
  }

  /**
   * A host condition under which two arrays share no element.
   *
   * @param varying the values that the host does not have
   */
  public static Value disjoint(Builder host, Value a, Value b, Set<Value> varying) {
    Value first = origin(a, varying);
    Value second = origin(b, varying);
    if (first.equals(second)) {
      return Value.FALSE;
    }
    if (a.type().kind() != b.type().kind() || areBothFresh(first, second)) {
      return Value.TRUE;
    }
    if (varying.contains(first) || varying.contains(second)) {
      return Value.of(
          (isFresh(first) && !varying.contains(second))
              || (isFresh(second) && !varying.contains(first)));
    }
    return host.not(host.emit(Opcode.OVERLAP, first, second));
  }

  /** The array that device code took this row from, or the array itself. */
  public static Value origin(Value array, Set<Value> varying) {
    Ops.Row row = array.definedBy(Ops.Row.class);
    return row != null && varying.contains(array) ? origin(row.array(), varying) : array;
  }

  /** The host's array of arrays of which this is a row, if there is one. */
  public static @Nullable Value hostTable(Value array, Set<Value> varying) {
    Ops.Row row = array.definedBy(Ops.Row.class);
    return row == null || varying.contains(row.array()) ? null : row.array();
  }

  /** Whether device code made this array, as a local or a shared one. */
  public static boolean isDeviceMade(Value array, Set<Value> varying) {
    return varying.contains(array) && isFresh(array);
  }

  /** Whether both are allocations, which are one array only if they are one value. */
  public static boolean areBothFresh(Value a, Value b) {
    return isFresh(a) && isFresh(b);
  }

  /** Whether the array was made by this very instruction, so that nothing older can alias it. */
  private static boolean isFresh(Value array) {
    return array.definedBy(Ops.Allocate.class) != null;
  }

  /** Whether the array cannot be some allocation under another name. */
  private boolean isKnown(Value array) {
    Instruction definition = array.definition();
    if (definition == null) {
      return parameters.contains(array);
    }
    return switch (definition.opcode()) {
      case GATHER -> true;
      case GET_FIELD, GET_STATIC -> !storesReferences;
      case ROW -> !storesReferences;
      default -> isFresh(array);
    };
  }
}
