package dev.merapi.translator.passes;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Kind;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a boolean reduction by what it does rather than by its spelling: a flag that stays
 * true once it is true is an OR of what each iteration would make of false, and likewise for AND.
 */
final class Booleans {
  private static final int ZERO = 1;
  private static final int ONE = 2;
  private static final int OTHER = 4;
  private static final int ANY = ZERO | ONE | OTHER;

  private final Flow flow;
  private final Set<Value> inside;

  /** The values that each may have, as a set of the three bits above. */
  private final Map<Value, Integer> possible = new HashMap<>();

  private Booleans(Region body, Flow flow, Value flag, int assumed) {
    this.flow = flow;
    this.inside = body.definedValues();
    List<Value> values = new ArrayList<>();
    for (Instruction instruction : body.flatten()) {
      values.addAll(instruction.results());
      values.addAll(instruction.regions().isEmpty() ? List.of() : instruction.body().parameters());
    }
    body.parameters().forEach(inside::remove);
    possible.put(flag, assumed);
    boolean changed = true;
    while (changed) {
      changed = false;
      for (Value value : values) {
        int before = get(value);
        possible.put(value, before | evaluate(value));
        changed |= get(value) != before;
      }
    }
  }

  /** AND or OR if the carried value is such a reduction, given that it starts as 0 or 1. */
  static @Nullable Opcode operator(Region body, Partials partials, Value flag, Value next) {
    if ((flag.type() != Type.I32 && flag.type() != Type.BOOL)
        || partials.dependsOnSeveral(next)
        || !partials.dependsOn(next, flag)) {
      return null;
    }
    int fromFalse = new Booleans(body, partials.flow(), flag, ZERO).get(next);
    int fromTrue = new Booleans(body, partials.flow(), flag, ONE).get(next);
    if (((fromFalse | fromTrue) & OTHER) != 0) {
      return null;
    }
    return fromTrue == ONE ? Opcode.OR : fromFalse == ZERO ? Opcode.AND : null;
  }

  private int get(Value value) {
    if (value.isConstant() && !value.type().isFloating()) {
      return value.is(0) ? ZERO : value.is(1) ? ONE : OTHER;
    }
    return possible.getOrDefault(value, inside.contains(value) ? 0 : unknown(value));
  }

  private static int unknown(Value value) {
    Instruction load = value.definedBy(Opcode.LOAD);
    boolean flag = load != null && load.operand(0).type().kind() == Kind.BOOL;
    return flag || value.type() == Type.BOOL ? ZERO | ONE : ANY;
  }

  private int evaluate(Value value) {
    Partials.Choice choice = Partials.choice(value);
    if (choice != null) {
      int condition = get(choice.condition());
      return ((condition & ONE) == 0 ? 0 : get(choice.yes()))
          | ((condition & ZERO) == 0 ? 0 : get(choice.no()));
    }
    int joined = 0;
    for (Value source : flow.sources(value)) {
      joined |= get(source);
    }
    Instruction step = value.definition();
    if (!flow.sources(value).isEmpty() || step == null) {
      return flow.sources(value).isEmpty() ? ANY : joined;
    }
    return switch (step.opcode()) {
      case REDUCED -> get(step.operand(0));
      case CONVERT -> step.operand(0).type() == Type.BOOL ? get(step.operand(0)) : ANY;
      case NOT -> value.type() == Type.BOOL ? table(Opcode.XOR, get(step.operand(0)), ONE) : ANY;
      case AND, OR, XOR, EQ, NE -> {
        int a = get(step.operand(0));
        int b = get(step.operand(1));
        yield ((a | b) & OTHER) != 0 ? unknown(value) : table(step.opcode(), a, b);
      }
      default -> unknown(value);
    };
  }

  private static int table(Opcode opcode, int a, int b) {
    int result = 0;
    for (int x = 0; x <= 1; x++) {
      for (int y = 0; y <= 1; y++) {
        if ((a >> x & b >> y & 1) != 0) {
          result |= 1 << Arithmetic.evaluate(opcode, null, Type.I32, Type.I32, x, y, y);
        }
      }
    }
    return result;
  }
}
