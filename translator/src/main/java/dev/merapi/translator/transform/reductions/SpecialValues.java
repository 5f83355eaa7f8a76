package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What is known of whether a value is NaN or -0.0, the two that comparisons do not put in order.
 */
final class SpecialValues {
  /** How many values one question may look into. */
  private static final int EFFORT = 64;

  private final ValueFlow flow;

  /** The joins on the way to the value in hand, which are taken not to be -0.0. */
  private final Set<Value> assumed = new HashSet<>();

  private int effort = EFFORT;

  private SpecialValues(ValueFlow flow) {
    this.flow = flow;
  }

  static boolean mayBeNaN(Value value) {
    Instruction step = value.definition();
    if (!value.type().isFloating()) {
      return false;
    } else if (value.isConstant()) {
      return Double.isNaN(number(value));
    } else if (step instanceof Ops.Select select) {
      Instruction test = select.condition().definedBy(Opcode.EQ);
      Value tested = select.ifTrue();
      return test == null
          || !test.operands().equals(List.of(tested, tested))
          || mayBeNaN(select.ifFalse());
    }
    return step == null || step.opcode() != Opcode.CONVERT || mayBeNaN(step.operand(0));
  }

  static boolean mayBeNegativeZero(Value value, ValueFlow flow) {
    return new SpecialValues(flow).mayBeNegativeZero(value);
  }

  private boolean mayBeNegativeZero(Value value) {
    Instruction step = value.definition();
    if (!value.type().isFloating() || assumed.contains(value)) {
      return false;
    } else if (value.isConstant()) {
      return Double.compare(number(value), -0.0) == 0;
    } else if (effort-- < 0) {
      return true;
    } else if (!flow.sources(value).isEmpty()) {
      assumed.add(value);
      boolean may = anyMayBeNegativeZero(flow.sources(value));
      assumed.remove(value);
      return may;
    } else if (step == null) {
      return true;
    }
    return switch (step.opcode()) {
      case ABS -> false;
      case ADD -> mayBeNegativeZero(step.operand(0)) && mayBeNegativeZero(step.operand(1));
      case SUB, SQRT, REDUCED -> mayBeNegativeZero(step.operand(0));
      case MUL -> !step.operand(0).equals(step.operand(1));
      case FMA -> !step.operand(0).equals(step.operand(1)) || mayBeNegativeZero(step.operand(2));
      case MIN, MAX, SELECT -> anyMayBeNegativeZero(step.operands());
      case CONVERT -> mayUnderflow(step) || mayBeNegativeZero(step.operand(0));
      default -> true;
    };
  }

  private boolean anyMayBeNegativeZero(List<Value> values) {
    for (Value value : values) {
      if (mayBeNegativeZero(value)) {
        return true;
      }
    }
    return false;
  }

  /** A tiny negative double rounds to the float -0.0. */
  private static boolean mayUnderflow(Instruction cast) {
    Value source = cast.operand(0);
    return source.type() == Type.F64
        && source.definedBy(Opcode.ABS) == null
        && source.definedBy(Opcode.SQRT) == null;
  }

  private static double number(Value constant) {
    return constant.type() == Type.F32
        ? Float.intBitsToFloat((int) constant.bits())
        : Double.longBitsToDouble(constant.bits());
  }

  static Value isNaN(Builder builder, Value value) {
    return builder.not(builder.eq(value, value));
  }

  static Value isNegativeZero(Builder builder, Value value) {
    Value sign = value.type() == Type.F32 ? Value.of(Integer.MIN_VALUE) : Value.of(Long.MIN_VALUE);
    return builder.eq(builder.bits(value), sign);
  }

  /** The infinity that MIN or MAX prefers to any other number. */
  static Value unbeatable(Opcode operator, Type type) {
    return Accumulator.identity(operator == Opcode.MAX ? Opcode.MIN : Opcode.MAX, type, null);
  }
}
