package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The integers and conditions of a nest in one of its {@link FirstIterations}, as polynomials in
 * what is outside it. The counts of its loops are taken to be large. Null is an unknown value.
 */
final class SampleValues {
  /** How far back a value from outside the nest is looked into. */
  private static final int DEPTH = 8;

  /** Products are followed up to this many atoms, which keeps polynomials short. */
  private static final int DEGREE = 4;

  private final Set<Value> inside;
  private final Map<Value, @Nullable Polynomial> values = new HashMap<>();
  private final Set<Polynomial> large = new HashSet<>();

  SampleValues(Set<Value> inside) {
    this.inside = inside;
  }

  @Nullable Polynomial get(Value value) {
    return get(value, DEPTH);
  }

  void set(Value value, @Nullable Polynomial sample) {
    values.put(value, sample);
  }

  /** Notes that a number, give or take a constant, exceeds the constants that it meets. */
  void assumeLarge(Polynomial count) {
    large.add(count.plus(-count.constant()));
  }

  /** Computes the results of an instruction without regions. */
  void run(Instruction instruction) {
    for (Value result : instruction.results()) {
      set(result, evaluate(instruction, DEPTH));
    }
  }

  private @Nullable Polynomial get(Value value, int depth) {
    if (!isWhole(value.type())) {
      return null;
    } else if (value.isConstant()) {
      return constant(value.bits());
    } else if (inside.contains(value) || values.containsKey(value)) {
      return values.get(value);
    }
    Instruction definition = value.definition();
    Polynomial sample = definition == null || depth == 0 ? null : evaluate(definition, depth - 1);
    if (sample == null && value.type() != Type.BOOL) {
      sample = Polynomial.atom(value);
    }
    set(value, sample);
    return sample;
  }

  private static boolean isWhole(Type type) {
    return type == Type.BOOL || type == Type.I32 || type == Type.I64;
  }

  private static @Nullable Polynomial constant(long bits) {
    return bits == (int) bits ? Polynomial.of((int) bits) : null;
  }

  private @Nullable Polynomial evaluate(Instruction step, int depth) {
    if (!step.opcode().isArithmetic() || !isWhole(step.result().type())) {
      return null;
    } else if (step instanceof Ops.Select select) {
      Polynomial condition = get(select.condition(), depth);
      return condition == null
          ? null
          : get(condition.is(0) ? select.ifFalse() : select.ifTrue(), depth);
    }
    List<Polynomial> operands = new ArrayList<>();
    for (Value operand : step.operands()) {
      Polynomial sample = get(operand, depth);
      if (sample == null) {
        return null;
      }
      operands.add(sample);
    }
    Polynomial a = operands.get(0);
    Polynomial b = operands.get(operands.size() - 1);
    return a.isConstant() && b.isConstant()
        ? fold(step, a.constant(), b.constant())
        : symbolic(step, a, b);
  }

  private static @Nullable Polynomial fold(Instruction step, long a, long b) {
    Type from = step.operand(0).type();
    return constant(
        Arithmetic.evaluate(step.opcode(), step.attribute(), from, step.result().type(), a, b, b));
  }

  private @Nullable Polynomial symbolic(Instruction step, Polynomial a, Polynomial b) {
    return switch (step.opcode()) {
      case ADD -> a.plus(b);
      case SUB -> a.minus(b);
      case MUL -> a.degree() + b.degree() <= DEGREE ? a.times(b) : null;
      case NEG -> a.times(-1);
      case CONVERT -> a;
      case LT, LE, EQ, NE, MIN, MAX -> ordered(step, a, b);
      case REM -> sign(b) > 0 ? remainder(a, b) : null;
      default -> null;
    };
  }

  private @Nullable Polynomial ordered(Instruction step, Polynomial a, Polynomial b) {
    Polynomial difference = a.minus(b);
    int order = sign(difference);
    if (order == 0 && !difference.is(0)) {
      return null;
    }
    return switch (step.opcode()) {
      case MIN -> order < 0 ? a : b;
      case MAX -> order < 0 ? b : a;
      default -> fold(step, order, 0);
    };
  }

  /** The remainder of a number near zero or near the divisor, as where an index wraps around. */
  private @Nullable Polynomial remainder(Polynomial dividend, Polynomial divisor) {
    Polynomial excess = dividend.minus(divisor);
    if (excess.isConstant() && excess.constant() >= 0) {
      return excess;
    }
    return excess.isConstant() || dividend.isConstant() ? dividend : null;
  }

  /** The sign of a number, or zero if that is not known. */
  private int sign(Polynomial number) {
    if (number.isConstant()) {
      return Integer.signum(number.constant());
    }
    Polynomial variable = number.plus(-number.constant());
    return large.contains(variable) ? 1 : large.contains(variable.times(-1)) ? -1 : 0;
  }
}
