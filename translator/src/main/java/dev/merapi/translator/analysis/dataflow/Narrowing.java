package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeping the low bits of an integer, as a cast to {@code byte}, {@code short} or {@code char} or a
 * mask does.
 */
public final class Narrowing {
  private final int bits;
  private final boolean signed;

  private Narrowing(int bits, boolean signed) {
    this.bits = bits;
    this.signed = signed;
  }

  /** What a store to an array of this kind does to an int, if anything. */
  public static @Nullable Narrowing of(Kind kind) {
    return switch (kind) {
      case BOOL -> new Narrowing(1, false);
      case BYTE -> new Narrowing(Byte.SIZE, true);
      case SHORT -> new Narrowing(Short.SIZE, true);
      case CHAR -> new Narrowing(Character.SIZE, false);
      default -> null;
    };
  }

  /** The narrowing that gives this value, if one does. */
  public static @Nullable Narrowing giving(Value value) {
    Instruction last = value.definition();
    if (last == null || last.operands().size() != 2 || !last.operand(1).isConstant()) {
      return null;
    }
    long amount = last.operand(1).bits();
    if (last.opcode() == Opcode.AND && amount > 0 && (amount & (amount + 1)) == 0) {
      return new Narrowing(Long.bitCount(amount), false);
    }
    Instruction left = last.operand(0).definedBy(Opcode.SHL);
    boolean extendsSign = last.opcode() == Opcode.SHR && left != null && left.operand(1).is(amount);
    return extendsSign && value.type() == Type.I32 && amount > 0 && amount < Integer.SIZE
        ? new Narrowing(Integer.SIZE - (int) amount, true)
        : null;
  }

  /** What was narrowed, given a value for which {@link #giving} is not null. */
  static Value source(Value narrowed) {
    Instruction last = Objects.requireNonNull(narrowed.definition());
    Value source = last.operand(0);
    return last.opcode() == Opcode.AND
        ? source
        : Objects.requireNonNull(source.definition()).operand(0);
  }

  public boolean isSameAs(Narrowing other) {
    return bits == other.bits && signed == other.signed;
  }

  public long least() {
    return signed ? -(1L << (bits - 1)) : 0;
  }

  public long greatest() {
    return (1L << (signed ? bits - 1 : bits)) - 1;
  }

  /** Whether a value is sure to be unchanged by this narrowing. */
  public boolean keeps(Value value) {
    if (value.isConstant()) {
      return value.bits() >= least() && value.bits() <= greatest();
    }
    Ops.Load load = value.definedBy(Ops.Load.class);
    Narrowing range = load == null ? giving(value) : of(load.array().type().kind());
    return range != null && range.least() >= least() && range.greatest() <= greatest();
  }

  public Value apply(Builder builder, Value value) {
    return signed
        ? builder.signExtend(value, bits)
        : builder.and(value, Value.constant(value.type(), greatest()));
  }
}
