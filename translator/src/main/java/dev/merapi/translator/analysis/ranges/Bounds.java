package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bounds of the integer operations that are not sums or products. */
final class Bounds {
  private static final Value ZERO = Value.of(0L);

  private Bounds() {}

  /** The bounds of an operation's i32 result, given those of its operands. */
  static Interval of(Builder host, Opcode opcode, Interval a, Interval b) {
    return switch (opcode) {
      case MIN -> new Interval(a.union(host, b).low(), a.intersection(host, b).high());
      case MAX -> new Interval(a.intersection(host, b).low(), a.union(host, b).high());
      case ABS -> magnitude(host, a);
      case DIV -> quotient(host, a, b);
      case UNSIGNED_DIV -> quotient(host, a, b).onlyIf(host, isNatural(host, a));
      case REM -> remainder(host, a, b);
      case AND -> masked(host, a, b);
      case OR, XOR -> mixed(host, a, b);
      case SHR, UNSIGNED_SHR -> shifted(host, opcode, a, b);
      default -> Interval.UNKNOWN;
    };
  }

  /**
   * The divisor, if this SELECT ends {@link Math#floorMod}: {@code (r ^ d) < 0 && r != 0 ? r + d :
   * r}.
   */
  static @Nullable Value floorModulus(Ops.Select select) {
    Instruction remainder = select.ifFalse().definedBy(Opcode.REM);
    Instruction both = select.condition().definedBy(Opcode.AND);
    if (remainder == null || both == null) {
      return null;
    }
    Value rest = remainder.result();
    Value divisor = remainder.operand(1);
    Value zero = Value.of(0);
    Instruction sign = both.operand(0).definedBy(Opcode.LT);
    boolean signsDiffer =
        sign != null
            && sign.operand(1).equals(zero)
            && (is(sign.operand(0), Opcode.XOR, rest, divisor)
                || is(sign.operand(0), Opcode.XOR, remainder.operand(0), divisor));
    return signsDiffer
            && is(both.operand(1), Opcode.NE, rest, zero)
            && is(select.ifTrue(), Opcode.ADD, rest, divisor)
        ? divisor
        : null;
  }

  private static boolean is(Value value, Opcode opcode, Value first, Value second) {
    Instruction definition = value.definedBy(opcode);
    return definition != null && definition.operands().equals(List.of(first, second));
  }

  static Interval belowModulus(Builder host, Interval modulus) {
    return modulus.isKnown()
        ? new Interval(ZERO, host.add(modulus.highest(), -1))
            .onlyIf(host, host.lt(ZERO, modulus.lowest()))
        : Interval.UNKNOWN;
  }

  private static Value isNatural(Builder host, Interval a) {
    return host.le(ZERO, a.lowest());
  }

  private static Interval magnitude(Builder host, Interval a) {
    Value most = host.max(host.emit(Opcode.NEG, a.lowest()), a.highest());
    return a.isKnown() ? new Interval(ZERO, most).wrapped(host) : Interval.UNKNOWN;
  }

  private static Interval quotient(Builder host, Interval a, Interval b) {
    if (!a.isKnown() || !b.isKnown() || !b.lowest().equals(b.highest())) {
      return Interval.UNKNOWN;
    }
    Value divisor = b.lowest();
    return new Interval(
            host.emit(Opcode.DIV, a.lowest(), divisor), host.emit(Opcode.DIV, a.highest(), divisor))
        .onlyIf(host, host.lt(ZERO, divisor));
  }

  private static Interval remainder(Builder host, Interval a, Interval b) {
    if (!b.isKnown()) {
      return Interval.UNKNOWN;
    }
    Value most = host.add(b.highest(), -1);
    Value least =
        a.low() == null ? null : host.select(isNatural(host, a), ZERO, host.emit(Opcode.NEG, most));
    return new Interval(least, host.min(most, host.max(a.highest(), ZERO)))
        .onlyIf(host, host.lt(ZERO, b.lowest()));
  }

  private static Interval masked(Builder host, Interval a, Interval b) {
    Value natural = host.or(isNatural(host, a), isNatural(host, b));
    if (natural.is(0)) {
      return Interval.UNKNOWN;
    }
    Value most =
        host.min(
            host.select(isNatural(host, a), a.highest(), Interval.MAX),
            host.select(isNatural(host, b), b.highest(), Interval.MAX));
    return new Interval(ZERO, most.equals(Interval.MAX) ? null : most).onlyIf(host, natural);
  }

  private static Interval mixed(Builder host, Interval a, Interval b) {
    if (!a.isKnown() || !b.isKnown()) {
      return Interval.UNKNOWN;
    }
    Value bits = host.or(host.or(a.highest(), b.highest()), Value.of(1L));
    Value most =
        host.emit(Opcode.UNSIGNED_SHR, Value.of(-1L), host.emit(Opcode.LEADING_ZEROS, bits));
    return new Interval(ZERO, most).onlyIf(host, host.and(isNatural(host, a), isNatural(host, b)));
  }

  private static Interval shifted(Builder host, Opcode opcode, Interval a, Interval b) {
    if (!b.isKnown() || !b.lowest().equals(b.highest())) {
      return Interval.UNKNOWN;
    }
    Value count = host.and(host.convert(b.lowest(), Type.I32), Value.of(31));
    Value low = a.lowest();
    Value high = a.highest();
    if (opcode == Opcode.UNSIGNED_SHR) {
      low = host.select(isNatural(host, a), low, ZERO);
      high = host.select(isNatural(host, a), high, Value.of(0xFFFFFFFFL));
    }
    // The top bits of an unknown value make a usable index only when there are few of them.
    boolean digit = opcode == Opcode.UNSIGNED_SHR && count.isConstant() && count.bits() >= 16;
    return a.isKnown() || digit
        ? new Interval(host.emit(Opcode.SHR, low, count), host.emit(Opcode.SHR, high, count))
            .wrapped(host)
        : Interval.UNKNOWN;
  }
}
