package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;

/**
 * Divides integers by multiplying, for a divisor that is known well before its dividends. A divisor
 * of zero gives some value, harmlessly.
 */
public final class Reciprocal {
  private final Builder early;
  private final Builder late;

  /**
   * Chooses where the work goes.
   *
   * @param early builds what depends on the divisor alone
   * @param late builds the rest
   */
  public Reciprocal(Builder early, Builder late) {
    this.early = early;
    this.late = late;
  }

  /** Whether {@link #apply} takes this instruction. */
  public static boolean divides(Opcode opcode, Type type) {
    return switch (opcode) {
      case DIV, REM, UNSIGNED_DIV, UNSIGNED_REM -> type.isInteger();
      default -> false;
    };
  }

  /** The result of a division or a remainder, signed or not. */
  public Value apply(Opcode opcode, Value dividend, Value divisor) {
    boolean signed = opcode == Opcode.DIV || opcode == Opcode.REM;
    Value quotient = signed ? signed(dividend, divisor) : unsigned(dividend, divisor);
    return opcode == Opcode.DIV || opcode == Opcode.UNSIGNED_DIV
        ? quotient
        : late.sub(dividend, late.mul(quotient, divisor));
  }

  private Value signed(Value dividend, Value divisor) {
    Type type = dividend.type();
    Value top = Value.of(type.kind().bytes() * Byte.SIZE - 1);
    if (divisor.isConstant() && divisor.bits() > 0 && Long.bitCount(divisor.bits()) == 1) {
      Value bias = late.and(late.emit(Opcode.SHR, dividend, top), early.add(divisor, -1));
      return late.emit(Opcode.SHR, late.add(dividend, bias), log2(divisor));
    }
    Value magnitude = late.emit(Opcode.ABS, dividend);
    Value quotient =
        type == Type.I32
            ? narrow(magnitude, divisor)
            : unsigned(magnitude, early.emit(Opcode.ABS, divisor));
    Value sign = late.emit(Opcode.SHR, late.emit(Opcode.XOR, dividend, divisor), top);
    return late.sub(late.emit(Opcode.XOR, quotient, sign), sign);
  }

  // With s = 31 + ceil(log2 d) and m = ceil(2^s / d), n / d = n * m >>> s for all n up to 2^31.
  private Value narrow(Value magnitude, Value divisor) {
    Value wide = early.max(early.emit(Opcode.ABS, early.wide(divisor)), Value.of(1L));
    Value below = early.add(wide, -1);
    Value shift = early.sub(Value.of(31 + 64), early.emit(Opcode.LEADING_ZEROS, below));
    Value rounded = early.add(early.emit(Opcode.SHL, Value.of(1L), shift), below);
    Value multiplier = early.convert(early.emit(Opcode.UNSIGNED_DIV, rounded, wide), Type.I32);
    Value product =
        late.mul(
            late.emit(Opcode.ZERO_EXTEND, magnitude), late.emit(Opcode.ZERO_EXTEND, multiplier));
    return late.convert(late.emit(Opcode.UNSIGNED_SHR, product, shift), Type.I32);
  }

  // With w bits and m = floor((2^w - 1) / d), the top half of n * m is n / d or one less.
  private Value unsigned(Value dividend, Value divisor) {
    if (divisor.isConstant() && Long.bitCount(divisor.bits()) == 1) {
      return late.emit(Opcode.UNSIGNED_SHR, dividend, log2(divisor));
    }
    Value multiplier = early.emit(Opcode.UNSIGNED_DIV, Value.constant(divisor.type(), -1), divisor);
    Value estimate = late.emit(Opcode.UNSIGNED_MUL_HIGH, dividend, multiplier);
    Value rest = late.sub(dividend, late.mul(estimate, divisor));
    return late.select(
        late.emit(Opcode.UNSIGNED_LT, rest, divisor), estimate, late.add(estimate, 1));
  }

  private static Value log2(Value powerOfTwo) {
    return Value.of(Long.numberOfTrailingZeros(powerOfTwo.bits()));
  }
}
