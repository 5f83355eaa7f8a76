package dev.merapi.translator.passes;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The test in {@code if (key(value) > key(best)) best = value}, in any direction and spelling. The
 * key is the value itself, or something like {@code Math.abs(value)} or {@code x[value]}.
 *
 * @param operator MIN or MAX, for the key that wins
 * @param strict whether the earlier of two equal keys wins
 * @param takesNaN whether a comparison with NaN makes the assignment, as a negated test does
 * @param key the key of {@code holder}
 * @param holder the value that the variable has before the assignment
 */
record Contest(Opcode operator, boolean strict, boolean takesNaN, Value key, Value holder) {
  /** The contest that decides an assignment, if no other of its guards uses a partial value. */
  static @Nullable Contest deciding(Updates.Assignment assignment, Predicate<Value> isPartial) {
    Contest found = null;
    for (Updates.Guard guard : assignment.guards()) {
      if (isPartial.test(guard.condition())) {
        found = found == null ? of(guard, assignment, isPartial) : null;
        if (found == null) {
          return null;
        }
      }
    }
    return found;
  }

  private static @Nullable Contest of(
      Updates.Guard guard, Updates.Assignment assignment, Predicate<Value> isPartial) {
    Instruction test = guard.condition().definition();
    if (test == null || (test.opcode() != Opcode.LT && test.opcode() != Opcode.LE)) {
      return null;
    }
    boolean heldIsLeft = isPartial.test(test.operand(0));
    Value held = test.operand(heldIsLeft ? 0 : 1);
    Value challenging = test.operand(heldIsLeft ? 1 : 0);
    Value old = Partials.unmarked(assignment.old());
    if (isPartial.test(challenging) || !mirrors(held, old, challenging, assignment.value())) {
      return null;
    }
    return new Contest(
        heldIsLeft == guard.holds() ? Opcode.MAX : Opcode.MIN,
        (test.opcode() == Opcode.LT) == guard.holds(),
        !guard.holds() && held.type().isFloating(),
        held,
        old);
  }

  /** Whether {@code a} is to {@code from} as {@code b} is to {@code to}. */
  private static boolean mirrors(Value a, Value from, Value b, Value to) {
    if (Partials.unmarked(a).equals(from)) {
      return Partials.unmarked(b).equals(Partials.unmarked(to));
    }
    Instruction first = a.definition();
    Instruction second = b.definition();
    if (a.equals(b) || first == null || second == null) {
      return a.equals(b);
    }
    if (first.opcode() != second.opcode()
        || !isKeyStep(first)
        || a.type() != b.type()
        || !Objects.equals(first.attribute(), second.attribute())) {
      return false;
    }
    for (int i = 0; i < first.operands().size(); i++) {
      if (!mirrors(first.operand(i), from, second.operand(i), to)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isKeyStep(Instruction step) {
    Opcode opcode = step.opcode();
    return opcode.isPure() || opcode == Opcode.LOAD || opcode == Opcode.ROW;
  }

  /** Whether the variable is its own key. */
  boolean isPlain() {
    return Partials.unmarked(key).equals(holder);
  }

  boolean agreesWith(Contest other) {
    return operator == other.operator && mirrors(key, holder, other.key, other.holder);
  }

  /** Whether the key is the same function of the variable in every iteration. */
  boolean isInvariant(Set<Value> inside) {
    return isInvariant(key, inside);
  }

  private boolean isInvariant(Value part, Set<Value> inside) {
    if (Partials.unmarked(part).equals(holder) || !inside.contains(part)) {
      return true;
    }
    Instruction step = part.definition();
    if (step == null || !isKeyStep(step)) {
      return false;
    }
    for (Value operand : step.operands()) {
      if (!isInvariant(operand, inside)) {
        return false;
      }
    }
    return true;
  }

  /** Builds the key of a value that has won before, so that any load in it is within bounds. */
  Value keyOf(Builder builder, Value value, Set<Value> inside) {
    return rebuild(builder, key, value, inside);
  }

  private Value rebuild(Builder builder, Value part, Value value, Set<Value> inside) {
    if (Partials.unmarked(part).equals(holder)) {
      return value;
    }
    Instruction step = part.definition();
    if (step == null || !inside.contains(part)) {
      return part;
    }
    List<Value> operands = new ArrayList<>();
    for (Value operand : step.operands()) {
      operands.add(rebuild(builder, operand, value, inside));
    }
    return builder
        .instruction(step.opcode(), step.attribute(), operands, List.of(part.type()))
        .get(0);
  }

  /** Builds whether the first key is strictly better. NaN is worse than any number. */
  Value beats(Builder builder, Value a, Value b) {
    Value better = operator == Opcode.MAX ? builder.lt(b, a) : builder.lt(a, b);
    return takesNaN
        ? builder.or(better, builder.and(builder.eq(a, a), builder.not(builder.eq(b, b))))
        : better;
  }
}
