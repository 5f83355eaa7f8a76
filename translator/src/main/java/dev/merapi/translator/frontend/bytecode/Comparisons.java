package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.flow.JumpCondition;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The tests of conditional jumps and switches, as booleans. */
public final class Comparisons {
  private Comparisons() {}

  /** Pops the operands of a jump, and gives whether it is taken. */
  static Value test(BytecodeMachine machine, JumpCondition.Test test) {
    Builder builder = machine.builder;
    int opcode = test.opcode();
    if (opcode >= Opcodes.IFNULL) {
      Value isNull = machine.references.isNull(machine.pop());
      return opcode == Opcodes.IFNULL ? isNull : builder.not(isNull);
    } else if (opcode >= Opcodes.IF_ACMPEQ) {
      Value same = machine.references.same(machine.pop(), machine.pop());
      return opcode == Opcodes.IF_ACMPEQ ? same : builder.not(same);
    }
    boolean binary = opcode >= Opcodes.IF_ICMPEQ;
    Value right = binary || test.comparison() != 0 ? machine.popValue() : Value.of(0);
    Value left = machine.popValue();
    Instruction order = right.is(0) ? orderedBy(left) : null;
    if (order != null) {
      left = order.operand(0);
      right = order.operand(1);
    }
    int relation = binary ? opcode - Opcodes.IF_ICMPEQ + Opcodes.IFEQ : opcode;
    boolean nanIsLess = test.comparison() == Opcodes.FCMPL || test.comparison() == Opcodes.DCMPL;
    boolean nanIsGreater = test.comparison() == Opcodes.FCMPG || test.comparison() == Opcodes.DCMPG;
    return switch (relation) {
      case Opcodes.IFEQ -> builder.eq(left, right);
      case Opcodes.IFNE -> builder.emit(Opcode.NE, left, right);
      case Opcodes.IFLT -> less(builder, left, right, nanIsLess);
      case Opcodes.IFGT -> less(builder, right, left, nanIsGreater);
      case Opcodes.IFLE -> atMost(builder, left, right, nanIsLess);
      default -> atMost(builder, right, left, nanIsGreater);
    };
  }

  private static Value less(Builder builder, Value a, Value b, boolean orUnordered) {
    return orUnordered ? builder.not(builder.le(b, a)) : builder.lt(a, b);
  }

  private static Value atMost(Builder builder, Value a, Value b, boolean orUnordered) {
    return orUnordered ? builder.not(builder.lt(b, a)) : builder.le(a, b);
  }

  /** The -1, 0 or 1 of {@code Integer.compare}, in the form that a {@link #test} sees through. */
  public static Value order(Builder builder, Value a, Value b) {
    Value notLess = builder.select(builder.lt(b, a), Value.of(1), Value.of(0));
    return builder.select(builder.lt(a, b), Value.of(-1), notLess);
  }

  /** The comparison {@code a < b}, if a value is the {@link #order} of these integers. */
  private static @Nullable Instruction orderedBy(Value value) {
    Ops.Select outer = value.definedBy(Ops.Select.class);
    Ops.Select inner = outer == null ? null : outer.ifFalse().definedBy(Ops.Select.class);
    if (outer == null
        || inner == null
        || !outer.ifTrue().is(-1)
        || !inner.ifTrue().is(1)
        || !inner.ifFalse().is(0)) {
      return null;
    }
    Instruction less = outer.condition().definedBy(Opcode.LT);
    Instruction greater = inner.condition().definedBy(Opcode.LT);
    return less != null
            && greater != null
            && value.type() == Type.I32
            && less.operand(0).type().isInteger()
            && less.operands().equals(List.of(greater.operand(1), greater.operand(0)))
        ? less
        : null;
  }

  /** Whether a key is among some ascending constants. */
  static Value isAmong(Builder builder, Value key, int[] keys) {
    Value among = Value.FALSE;
    int first = 0;
    for (int last = 0; last < keys.length; last++) {
      if (last + 1 == keys.length || keys[last + 1] != keys[last] + 1) {
        Value lowest = Value.of(keys[first]);
        Value inRun =
            first == last
                ? builder.eq(key, lowest)
                : builder.emit(
                    Opcode.UNSIGNED_LT, builder.sub(key, lowest), Value.of(last - first + 1));
        among = builder.or(among, inRun);
        first = last + 1;
      }
    }
    return among;
  }
}
