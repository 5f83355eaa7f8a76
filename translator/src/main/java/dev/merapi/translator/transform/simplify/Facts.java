package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The conditions known to hold at a point, as a walk enters and leaves regions. */
final class Facts {
  private final Map<Object, Boolean> known = new HashMap<>();
  private final List<Object> learned = new ArrayList<>();

  /** A point to {@link #forget} back to. */
  int mark() {
    return learned.size();
  }

  void forget(int mark) {
    while (learned.size() > mark) {
      known.remove(learned.remove(learned.size() - 1));
    }
  }

  void assume(Value condition, boolean holds) {
    Instruction negation = condition.definedBy(Opcode.NOT);
    if (negation != null) {
      assume(negation.operand(0), !holds);
      return;
    }
    Object key = key(condition);
    if (condition.isConstant() || known.putIfAbsent(key, holds != isNegated(condition)) != null) {
      return;
    }
    learned.add(key);
    Instruction both = condition.definedBy(holds ? Opcode.AND : Opcode.OR);
    if (both != null) {
      assume(both.operand(0), holds);
      assume(both.operand(1), holds);
    }
  }

  /** The condition as a constant if it is known, or else as it is. */
  Value resolve(Value condition) {
    Boolean holds = known.get(key(condition));
    return holds == null ? condition : Value.of(holds != isNegated(condition));
  }

  /** One key for a comparison and its opposite, which the builder makes separate instructions. */
  private static Object key(Value condition) {
    if (!(condition.definition() instanceof Ops.Compare test)) {
      return condition;
    }
    return switch (test.opcode()) {
      case EQ, NE -> List.of(Opcode.EQ, test.left(), test.right());
      case LT -> List.of(Opcode.LT, test.left(), test.right());
      case LE -> isNegated(condition) ? List.of(Opcode.LT, test.right(), test.left()) : condition;
      default -> condition;
    };
  }

  private static boolean isNegated(Value condition) {
    Instruction atMost = condition.definedBy(Opcode.LE);
    return condition.definedBy(Opcode.NE) != null
        || (atMost != null && atMost.operand(0).type().isInteger());
  }
}
