package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps integer instructions away from the operands for which SPIR-V leaves them undefined. */
final class IntegerLowering {
  private final Builder builder;

  IntegerLowering(Builder builder) {
    this.builder = builder;
  }

  /** The lowered instruction's result, or null if it can stay. */
  @Nullable Value lower(Opcode opcode, List<Value> operands) {
    Value a = operands.get(0);
    Value b = operands.get(operands.size() - 1);
    if (a.type() == Type.I64 && b.isConstant() && Reciprocal.divides(opcode, Type.I64)) {
      // Drivers do this only for 32 bits.
      return new Reciprocal(builder, builder).apply(opcode, a, b);
    }
    return switch (opcode) {
      case DIV -> divide(a, b);
      case REM -> builder.sub(a, builder.mul(divide(a, b), b));
      case UNSIGNED_DIV -> divideUnsigned(a, b);
      case UNSIGNED_REM -> builder.sub(a, builder.mul(divideUnsigned(a, b), b));
      case SHL, SHR, UNSIGNED_SHR ->
          builder.emit(opcode, a, builder.and(b, Value.of(a.type() == Type.I64 ? 63 : 31)));
      case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS, REVERSE_BITS ->
          a.type() == Type.I64 ? byHalves(opcode, a) : null;
      default -> null;
    };
  }

  // Only the divisor is tested, so that the tests leave a loop in which it does not change.
  private Value divide(Value a, Value b) {
    Type type = a.type();
    Value unsafe = builder.emit(Opcode.UNSIGNED_LT, builder.add(b, 1), Value.constant(type, 2));
    Value quotient =
        builder.emit(Opcode.DIV, a, builder.select(unsafe, Value.constant(type, 1), b));
    Value negates = builder.eq(b, Value.constant(type, -1));
    return negates.is(0)
        ? quotient
        : builder.select(negates, builder.emit(Opcode.NEG, a), quotient);
  }

  private Value divideUnsigned(Value a, Value b) {
    Value isZero = builder.eq(b, Value.zero(b.type()));
    return builder.emit(
        Opcode.UNSIGNED_DIV, a, builder.select(isZero, Value.constant(b.type(), 1), b));
  }

  private Value byHalves(Opcode opcode, Value a) {
    Value width = Value.of(Integer.SIZE);
    Value low = builder.emit(opcode, builder.convert(a, Type.I32));
    Value high =
        builder.emit(
            opcode, builder.convert(builder.emit(Opcode.UNSIGNED_SHR, a, width), Type.I32));
    return switch (opcode) {
      case LEADING_ZEROS -> builder.select(builder.eq(high, width), builder.add(low, width), high);
      case TRAILING_ZEROS -> builder.select(builder.eq(low, width), builder.add(high, width), low);
      case REVERSE_BITS ->
          builder.or(
              builder.emit(Opcode.SHL, builder.emit(Opcode.ZERO_EXTEND, low), width),
              builder.emit(Opcode.ZERO_EXTEND, high));
      default -> builder.add(low, high);
    };
  }
}
