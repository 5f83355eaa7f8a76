package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;

/** Finds the host condition under which a check passes in every iteration. */
public final class Proof {
  private static final Value ZERO = Value.of(0L);

  private final Builder host;
  private final Ranges ranges;

  /** How many more conditions may be looked into, which keeps the analysis linear. */
  private int effort = 16;

  private Proof(Builder host, Ranges ranges) {
    this.host = host;
    this.ranges = ranges;
  }

  /**
   * The condition for the CHECK or CHECK_INDEX that the ranges are visiting; false if none is
   * known.
   */
  public static Value of(Builder host, Ranges ranges, Instruction check) {
    Proof proof = new Proof(host, ranges);
    Value passes =
        check instanceof Ops.CheckIndex bounds
            ? proof.proveIndex(bounds.index(), bounds.length())
            : proof.prove(((Ops.Check) check).condition(), true);
    return passes.isConstant() ? passes : host.or(host.not(ranges.reached()), passes);
  }

  /**
   * The condition under which another has this truth in every iteration; false if none is known.
   */
  public static Value always(Builder host, Ranges ranges, Value condition, boolean truth) {
    return new Proof(host, ranges).prove(condition, truth);
  }

  /** As {@link #always}, for {@code lesser <= greater}. */
  public static Value ordered(Builder host, Ranges ranges, Value lesser, Value greater) {
    return new Proof(host, ranges).proveOrder(lesser, greater, 0);
  }

  private Value prove(Value condition, boolean truth) {
    Instruction test = condition.definition();
    if (!ranges.varies(condition)) {
      return truth ? condition : host.not(condition);
    }
    if (test == null || test.operands().isEmpty() || effort-- < 0) {
      return Value.FALSE;
    }
    Value a = test.operand(0);
    Value b = test.operand(test.operands().size() - 1);
    Opcode opcode = test.opcode();
    return switch (opcode) {
      case NOT -> prove(a, !truth);
      case AND, OR -> {
        Value left = prove(a, truth);
        Value right = prove(b, truth);
        yield (opcode == Opcode.AND) == truth ? host.and(left, right) : host.or(left, right);
      }
      case IS_NULL -> {
        Value rows = truth ? null : ranges.rowsOf(a);
        yield rows == null ? Value.FALSE : host.le(ZERO, ranges.shortestRow(rows));
      }
      case LT, LE ->
          proveOrder(truth ? a : b, truth ? b : a, (opcode == Opcode.LT) == truth ? 1 : 0);
      case EQ, NE ->
          (opcode == Opcode.NE) == truth
              ? host.or(proveOrder(a, b, 1), proveOrder(b, a, 1))
              : proveSurvivesNarrowing(a, b);
      default -> Value.FALSE;
    };
  }

  /** Proves {@code (long) (int) count == count}, which says that an inner loop's counter fits. */
  private Value proveSurvivesNarrowing(Value rounded, Value count) {
    Value narrow = rounded.widenedFrom();
    Instruction narrowing = narrow == null ? null : narrow.definedBy(Opcode.CONVERT);
    boolean matches =
        narrowing != null && narrowing.operand(0).equals(count) && count.type() == Type.I64;
    Interval range = matches ? ranges.count(count) : Interval.UNKNOWN;
    return range.isKnown() ? range.fits(host) : Value.FALSE;
  }

  private Value proveIndex(Value index, Value length) {
    // A congruent number that is within the length is the index itself, so nothing need be wrapped.
    Interval range = ranges.congruent(ranges.polynomial(index));
    range = range.isKnown() ? range : ranges.of(index);
    Value shortest = range.isKnown() ? ranges.of(length).low() : null;
    return shortest == null
        ? Value.FALSE
        : host.and(host.le(ZERO, range.lowest()), host.lt(range.highest(), shortest));
  }

  private Value proveOrder(Value lesser, Value greater, long gap) {
    if (lesser.type() != Type.I32) {
      return Value.FALSE;
    }
    Value high = ranges.of(lesser).high();
    Value low = high == null ? null : ranges.of(greater).low();
    return high == null || low == null
        ? Value.FALSE
        : gap == 0 ? host.le(high, low) : host.lt(high, low);
  }
}
