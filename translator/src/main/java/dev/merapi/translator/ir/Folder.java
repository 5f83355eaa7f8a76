package dev.merapi.translator.ir;

import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The local identities that a {@link Builder} applies to each pure instruction. All are exact, so
 * floating-point arithmetic is folded only on constants and neutral operands.
 */
final class Folder {
  private Folder() {}

  /** A simpler value for the instruction, or null. A commutative one has any constant second. */
  static @Nullable Value fold(
      Builder builder,
      Opcode opcode,
      @Nullable Object attribute,
      Type type,
      FixedList<Value> operands) {
    if (operands.isEmpty()) {
      return null;
    }
    Value a = operands.get(0);
    Value b = operands.get(Math.min(1, operands.size() - 1));
    Value c = operands.get(operands.size() - 1);
    if (opcode == Opcode.SELECT) {
      return select(builder, a, b, c);
    }
    if (opcode == Opcode.SPECIALIZED) {
      return a.isConstant() ? a : null;
    }
    if (!opcode.isArithmetic()) {
      return onReference(builder, opcode, a, b);
    }
    if (a.isConstant() && b.isConstant() && c.isConstant()) {
      return Value.constant(
          type,
          Arithmetic.evaluate(opcode, attribute, a.type(), type, a.bits(), b.bits(), c.bits()));
    }
    if (operands.size() == 1) {
      return unary(builder, opcode, type, a);
    }
    boolean reduces = opcode == Opcode.ADD || opcode == Opcode.MIN || opcode == Opcode.MAX;
    if (reduces && b.isConstant() && b.equals(Arithmetic.neutral(opcode, type))) {
      return a;
    }
    return a.type().isFloating() ? null : integer(builder, opcode, a, b);
  }

  private static @Nullable Value select(Builder builder, Value condition, Value yes, Value no) {
    if (condition.isConstant() || yes.equals(no)) {
      return condition.is(0) ? no : yes;
    }
    if (yes.type() == Type.BOOL && yes.isConstant()) {
      return yes.is(1) ? builder.or(condition, no) : builder.and(builder.not(condition), no);
    }
    if (no.type() == Type.BOOL && no.isConstant()) {
      return no.is(0) ? builder.and(condition, yes) : builder.or(builder.not(condition), yes);
    }
    Instruction negation = condition.definedBy(Opcode.NOT);
    return negation == null ? null : builder.select(negation.operand(0), no, yes);
  }

  private static @Nullable Value onReference(Builder builder, Opcode opcode, Value a, Value b) {
    Ops.Allocate allocation = a.definedBy(Ops.Allocate.class);
    Ops.Slice slice = a.definedBy(Ops.Slice.class);
    if (opcode == Opcode.LENGTH && slice != null) {
      return builder.sub(slice.to(), slice.from());
    }
    return switch (opcode) {
      case LENGTH ->
          a.isConstant() ? Value.of(-1) : allocation == null ? null : allocation.length();
      case IS_NULL ->
          a.isConstant() ? Value.TRUE : allocation == null && slice == null ? null : Value.FALSE;
      case SAME -> a.equals(b) ? Value.TRUE : null;
      default -> null;
    };
  }

  private static @Nullable Value unary(Builder builder, Opcode opcode, Type type, Value a) {
    if ((opcode == Opcode.CONVERT || opcode == Opcode.BITCAST) && a.type() == type) {
      return a;
    }
    Instruction inner = a.definition();
    if (inner == null || !inner.opcode().isArithmetic()) {
      return null;
    }
    Value source = inner.operand(0);
    boolean undoes =
        switch (opcode) {
          case NOT, NEG, BITCAST -> inner.opcode() == opcode;
          case CONVERT ->
              (inner.opcode() == Opcode.CONVERT || inner.opcode() == Opcode.ZERO_EXTEND)
                  && source.type() == type
                  && ((type == Type.I32 && a.type() == Type.I64)
                      || (type == Type.F32 && a.type() == Type.F64));
          default -> false;
        };
    if (undoes) {
      return source;
    }
    if (opcode != Opcode.NOT || !(inner instanceof Ops.Compare test)) {
      return null;
    }
    return switch (inner.opcode()) {
      case EQ -> builder.emit(Opcode.NE, source, test.right());
      case NE -> builder.emit(Opcode.EQ, source, test.right());
      case LT -> source.type().isInteger() ? builder.le(test.right(), source) : null;
      case LE -> source.type().isInteger() ? builder.lt(test.right(), source) : null;
      default -> null;
    };
  }

  private static @Nullable Value integer(Builder builder, Opcode opcode, Value a, Value b) {
    if (a.equals(b)) {
      return switch (opcode) {
        case SUB, XOR -> Value.zero(a.type());
        case AND, OR, MIN, MAX -> a;
        case EQ, LE -> Value.TRUE;
        case NE, LT, UNSIGNED_LT -> Value.FALSE;
        default -> null;
      };
    }
    Instruction difference = a.definedBy(Opcode.SUB);
    if (opcode == Opcode.ADD && difference != null && difference.operand(1).equals(b)) {
      return difference.operand(0);
    }
    Instruction sum = a.definedBy(Opcode.ADD);
    if (opcode == Opcode.SUB && sum != null && sum.operand(0).equals(b)) {
      return sum.operand(1);
    }
    Value narrowed = a.type() == Type.I64 ? widenedComparison(builder, opcode, a, b) : null;
    if (narrowed != null || !b.isConstant()) {
      return narrowed;
    }
    Instruction inner = a.definedBy(opcode);
    boolean associative = opcode == Opcode.ADD || opcode == Opcode.MUL || opcode == Opcode.AND;
    if (associative && inner != null && inner.operand(1).isConstant()) {
      return builder.emit(opcode, inner.operand(0), builder.emit(opcode, inner.operand(1), b));
    }
    boolean allOnes = b.is(a.type() == Type.BOOL ? 1 : -1);
    return switch (opcode) {
      case ADD, XOR, SHL, SHR, UNSIGNED_SHR -> b.is(0) ? a : null;
      case SUB -> builder.add(a, builder.emit(Opcode.NEG, b));
      case MUL -> b.is(1) ? a : b.is(0) ? b : null;
      case DIV, UNSIGNED_DIV -> b.is(1) ? a : null;
      case REM, UNSIGNED_REM -> b.is(1) ? Value.zero(a.type()) : null;
      case AND -> allOnes ? a : b.is(0) || hasAllBits(a, b) ? b : null;
      case OR -> allOnes ? b : b.is(0) ? a : null;
      case EQ, NE -> comparison(builder, opcode, a, b);
      default -> null;
    };
  }

  private static boolean hasAllBits(Value value, Value mask) {
    Instruction union = value.definedBy(Opcode.OR);
    for (Value operand : union == null ? List.<Value>of() : union.operands()) {
      if (operand.isConstant() && (operand.bits() & mask.bits()) == mask.bits()) {
        return true;
      }
    }
    return false;
  }

  // Besides being cheaper, this avoids Mesa 22, which takes 0L < (long) 0 to be true.
  private static @Nullable Value widenedComparison(
      Builder builder, Opcode opcode, Value a, Value b) {
    boolean compares =
        opcode == Opcode.LT || opcode == Opcode.LE || opcode == Opcode.EQ || opcode == Opcode.NE;
    Value left = compares ? unwidened(a) : null;
    Value right = left == null ? null : unwidened(b);
    return left == null || right == null ? null : builder.emit(opcode, left, right);
  }

  private static @Nullable Value unwidened(Value wide) {
    if (wide.isConstant()) {
      return wide.bits() == (int) wide.bits() ? Value.of((int) wide.bits()) : null;
    }
    return wide.widenedFrom();
  }

  // Bytecode holds a boolean as 0 or 1, and tests it by comparing.
  private static @Nullable Value comparison(Builder builder, Opcode opcode, Value a, Value b) {
    Ops.Select choice = a.definedBy(Ops.Select.class);
    if (choice != null && choice.ifTrue().isConstant() && choice.ifFalse().isConstant()) {
      return builder.select(
          choice.condition(),
          builder.emit(opcode, choice.ifTrue(), b),
          builder.emit(opcode, choice.ifFalse(), b));
    }
    Instruction widening = a.definedBy(Opcode.CONVERT);
    Value flag = widening == null ? a : widening.operand(0);
    if (flag.type() != Type.BOOL) {
      return null;
    }
    boolean equal = opcode == Opcode.EQ;
    return builder.select(flag, Value.of(b.is(1) == equal), Value.of(b.is(0) == equal));
  }
}
