package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.Set;

/** What a variant takes for granted, gathered into one condition for the host to test at launch. */
final class Assumptions {
  private final Builder host;
  private final Set<Value> known = new HashSet<>();
  private Value condition = Value.TRUE;

  Assumptions(Builder host) {
    this.host = host;
  }

  Value condition() {
    return condition;
  }

  void require(Value assumption) {
    if (known.add(assumption)) {
      condition = host.and(condition, assumption);
    }
  }

  /**
   * A host condition under which two arrays share no element.
   *
   * @param varying the values that the host does not have
   */
  static Value disjoint(Builder host, Value a, Value b, Set<Value> varying) {
    Value first = origin(a, varying);
    Value second = origin(b, varying);
    if (first.equals(second)) {
      return Value.FALSE;
    }
    if (a.type().kind() != b.type().kind() || (isNew(first) && isNew(second))) {
      return Value.TRUE;
    }
    if (varying.contains(first) || varying.contains(second)) {
      return Value.of(
          (isNew(first) && !varying.contains(second))
              || (isNew(second) && !varying.contains(first)));
    }
    return host.not(host.emit(Opcode.OVERLAP, first, second));
  }

  /** Whether device code made this array, as a local or a shared one. */
  static boolean isNew(Value array, Set<Value> varying) {
    return varying.contains(array) && isNew(array);
  }

  /** Whether the array was made by this very instruction, so that nothing older can alias it. */
  private static boolean isNew(Value array) {
    return array.definedBy(Opcode.NEW_ARRAY) != null
        || array.definedBy(Opcode.SHARED_ARRAY) != null;
  }

  /** The array that device code took this row from, or the array itself. */
  static Value origin(Value array, Set<Value> varying) {
    Instruction row = array.definedBy(Opcode.ROW);
    return row != null && varying.contains(array) ? origin(row.operand(0), varying) : array;
  }
}
