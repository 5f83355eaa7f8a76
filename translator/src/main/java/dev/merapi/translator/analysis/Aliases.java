package dev.merapi.translator.analysis;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which array values of a function may share elements. */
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

  /** The array that a view or a marker stands for. */
  public static Value root(Value array) {
    Instruction definition = array.definition();
    boolean view =
        definition != null
            && (definition.opcode() == Opcode.SLICE || definition.opcode() == Opcode.REDUCED);
    return definition != null && view ? root(definition.operand(0)) : array;
  }

  /** The {@code @Reduce} marker on this array, or on the one that it is a row or a view of. */
  public static @Nullable Instruction marker(Value array) {
    Instruction definition = array.definition();
    if (definition == null) {
      return null;
    }
    return switch (definition.opcode()) {
      case REDUCED -> definition;
      case ROW, SLICE -> marker(definition.operand(0));
      default -> null;
    };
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

  private static boolean isFresh(Value array) {
    return array.definedBy(Opcode.NEW_ARRAY) != null
        || array.definedBy(Opcode.SHARED_ARRAY) != null;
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
