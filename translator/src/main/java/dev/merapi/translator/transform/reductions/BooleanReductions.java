package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a boolean reduction by what it does rather than by its spelling: a flag that stays
 * true once it is true is an OR of what each iteration would make of false, and likewise for AND.
 * To see that, the body is run on sets of values. A flag that is only ever toggled is an XOR.
 */
final class BooleanReductions {
  private static final int ZERO = 1;
  private static final int ONE = 2;
  private static final int OTHER = 4;
  private static final int ANY = ZERO | ONE | OTHER;

  /** How far back a value from outside the body is looked into. */
  private static final int DEPTH = 6;

  private final ValueFlow flow;

  /** What the flag is taken to be at the start; nothing, in an earlier construct. */
  private final Map<Value, Integer> assumed;

  /** The values that each may have, as a set of the three bits above. */
  private final Map<Value, Integer> possible;

  /** The same for the results of earlier constructs, which no assumption changes. */
  private final Map<Value, Integer> earlier;

  /** How far back this run may look. */
  private final int reach;

  private boolean changed = true;

  private BooleanReductions(
      List<Instruction> code,
      ValueFlow flow,
      Map<Value, Integer> assumed,
      Map<Value, Integer> earlier,
      int reach) {
    this.flow = flow;
    this.assumed = assumed;
    this.possible = new HashMap<>(assumed);
    this.earlier = earlier;
    this.reach = reach;
    for (Value join : flow.joins()) {
      possible.put(join, 0);
    }
    while (changed) {
      changed = false;
      run(code);
    }
  }

  private static BooleanReductions assuming(
      Region body, PartialValues partials, Value flag, int values) {
    return new BooleanReductions(
        body.instructions(), partials.flow(), Map.of(flag, values), new HashMap<>(), DEPTH);
  }

  /** AND, OR or XOR if the carried value is such a reduction, given that it starts as 0 or 1. */
  static @Nullable Opcode operator(Region body, PartialValues partials, Value flag, Value next) {
    if ((flag.type() != Type.I32 && flag.type() != Type.BOOL)
        || partials.dependsOnSeveral(next)
        || (partials.isPartial(next) && !partials.dependsOn(next, flag))) {
      return null;
    }
    int fromFalse = assuming(body, partials, flag, ZERO).get(next, DEPTH);
    int fromTrue = assuming(body, partials, flag, ONE).get(next, DEPTH);
    if (((fromFalse | fromTrue) & OTHER) != 0) {
      return null;
    }
    if (fromTrue == ONE || fromFalse == ZERO) {
      return fromTrue == ONE ? Opcode.OR : Opcode.AND;
    }
    BooleanReductions either = assuming(body, partials, flag, ZERO | ONE);
    return either.isToggled(next, partials, new HashSet<>()) ? Opcode.XOR : null;
  }

  /** Whether a value is the flag or its negation, and no partial value decides which. */
  private boolean isToggled(Value marked, PartialValues partials, Set<Value> seen) {
    Value value = PartialValues.unmarked(marked);
    if (assumed.containsKey(value) || (partials.isPartial(value) && !seen.add(value))) {
      return true;
    }
    List<Value> sources = partials.isPartial(value) ? toggledFrom(value, partials) : List.of();
    for (Value source : sources) {
      if (!isToggled(source, partials, seen)) {
        return false;
      }
    }
    return !sources.isEmpty();
  }

  /** The values that one is, or is the negation of; none if it comes about in another way. */
  private List<Value> toggledFrom(Value value, PartialValues partials) {
    PartialValues.Choice choice = PartialValues.choice(value);
    Instruction step = value.definition();
    if (choice != null && !partials.isPartial(choice.condition())) {
      return List.of(choice.yes(), choice.no());
    } else if (choice != null) {
      boolean opposite =
          (choice.yes().is(0) && choice.no().is(1)) || (choice.yes().is(1) && choice.no().is(0));
      return opposite ? List.of(choice.condition()) : List.of();
    } else if (step == null || !step.regions().isEmpty()) {
      return partials.decidingJump(flow.owner(value)) == null ? flow.sources(value) : List.of();
    }
    return switch (step.opcode()) {
      case NOT, CONVERT -> step.operand(0).type() == Type.BOOL ? step.operands() : List.of();
      case EQ, NE, XOR -> {
        int own = partials.isPartial(step.operand(0)) ? 0 : 1;
        Value other = step.operand(1 - own);
        yield partials.isPartial(other) || (get(other, DEPTH) & OTHER) != 0
            ? List.of()
            : List.of(step.operand(own));
      }
      default -> List.of();
    };
  }

  /** Gives whether the region may yield. */
  private boolean run(Region region) {
    return run(region.instructions()) && region.yields();
  }

  /** Gives whether the last instruction may be reached. */
  private boolean run(List<Instruction> code) {
    for (Instruction instruction : code) {
      if (instruction.opcode().isTerminator()) {
        pass(instruction.operands(), flow.receivers(instruction));
      } else if (instruction instanceof Ops.If branch) {
        int condition = get(branch.condition(), reach);
        boolean first = (condition & ONE) != 0 && run(branch.then());
        boolean second = (condition & ZERO) != 0 && run(branch.otherwise());
        if (!first && !second) {
          return false;
        }
      } else if (!instruction.regions().isEmpty()) {
        pass(instruction.initial(), instruction.carried());
        run(instruction.body());
        pass(instruction.carried(), isCounted(instruction) ? instruction.results() : List.of());
      } else if (instruction.results().size() == 1 && !assumed.containsKey(instruction.result())) {
        possible.put(instruction.result(), evaluate(instruction, reach));
      }
    }
    return true;
  }

  /** Whether a loop's results are what it carries when its count runs out. */
  private static boolean isCounted(Instruction construct) {
    return construct.opcode() == Opcode.FOR || construct.opcode() == Opcode.PARALLEL;
  }

  private void pass(List<Value> values, List<Value> joins) {
    for (int i = 0; i < joins.size(); i++) {
      int before = get(joins.get(i), 0);
      int after = before | get(values.get(i), reach);
      possible.put(joins.get(i), after);
      changed |= after != before;
    }
  }

  private int get(Value value, int depth) {
    Integer known = possible.get(value);
    Instruction definition = value.definition();
    if (known != null) {
      return known;
    } else if (value.isConstant() && !value.type().isFloating()) {
      return value.is(0) ? ZERO : value.is(1) ? ONE : OTHER;
    }
    if (depth == 0 || definition == null) {
      return unknown(value);
    } else if (!definition.regions().isEmpty()) {
      return resultOf(definition, value, depth - 1);
    }
    return definition.results().size() == 1 ? evaluate(definition, depth - 1) : unknown(value);
  }

  /** A boolean that an earlier loop or branch made is an int here, so that construct is run too. */
  private int resultOf(Instruction construct, Value result, int depth) {
    Integer values = earlier.get(result);
    if (values == null) {
      values =
          new BooleanReductions(
                  List.of(construct), new ValueFlow(construct), Map.of(), earlier, depth)
              .get(result, 0);
      earlier.put(result, values);
    }
    return values;
  }

  private static int unknown(Value value) {
    return value.type() == Type.BOOL ? ZERO | ONE : ANY;
  }

  private int evaluate(Instruction step, int depth) {
    if (step.operands().isEmpty()) {
      return unknown(step.result());
    }
    Type type = step.operand(0).type();
    int a = get(step.operand(0), depth);
    return switch (step.opcode()) {
      case REDUCED -> a;
      case LOAD -> type.kind() == Kind.BOOL ? ZERO | ONE : ANY;
      case CONVERT -> type == Type.BOOL ? a : ANY;
      case NOT -> type == Type.BOOL ? table(Opcode.XOR, a, ONE) : ANY;
      case SELECT ->
          ((a & ONE) == 0 ? 0 : get(((Ops.Select) step).ifTrue(), depth))
              | ((a & ZERO) == 0 ? 0 : get(((Ops.Select) step).ifFalse(), depth));
      case AND, OR, XOR, EQ, NE -> {
        int b = get(step.operand(1), depth);
        if (step.opcode() == Opcode.AND && (a & b & OTHER) == 0) {
          // Only the lowest bit of the other operand counts.
          yield table(Opcode.AND, lowestBit(a), lowestBit(b));
        }
        yield ((a | b) & OTHER) != 0 ? unknown(step.result()) : table(step.opcode(), a, b);
      }
      default -> unknown(step.result());
    };
  }

  private static int lowestBit(int values) {
    return (values & OTHER) == 0 ? values : ZERO | ONE;
  }

  private static int table(Opcode opcode, int a, int b) {
    int result = 0;
    for (int x = 0; x <= 1; x++) {
      for (int y = 0; y <= 1; y++) {
        if (((a >> x) & (b >> y) & 1) != 0) {
          result |= 1 << Arithmetic.evaluate(opcode, null, Type.I32, Type.I32, x, y, y);
        }
      }
    }
    return result;
  }
}
