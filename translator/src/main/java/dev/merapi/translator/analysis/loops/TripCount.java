package dev.merapi.translator.analysis.loops;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;

/** Builds the number of iterations of a counted loop, as an i64 that is at most zero for none. */
public final class TripCount {
  private static final Fault OVERFLOW =
      new Fault(
          "java.lang.IllegalArgumentException",
          "the counter of a @Parallel loop would never reach its bound, or overflow first: from "
              + Fault.ARGUMENT
              + " to "
              + Fault.ARGUMENT
              + " in steps of "
              + Fault.ARGUMENT,
          "JJJ");

  private final Builder builder;
  private final boolean narrow;
  private final Value start;
  private final Value end;
  private final Value step;

  /** The start and step have the counter's type; the end may be a long for an int counter. */
  public TripCount(Builder builder, Value start, Value end, Value step) {
    this.builder = builder;
    this.narrow = start.type() == Type.I32;
    this.start = builder.wide(start);
    this.end = builder.wide(end);
    this.step = builder.wide(step);
  }

  /**
   * A whole bound that ends an int counter where this double does: {@code i < 2.5} is {@code i <
   * 3}.
   */
  public static Value wholeEnd(Builder builder, Counting.Test test, Value end) {
    Value far = Value.of(1L << 40);
    Value whole = builder.max(builder.min(builder.wide(end), far), builder.emit(Opcode.NEG, far));
    Value back = builder.convert(whole, Type.F64);
    Value rounded =
        test.isUpward() == test.isInclusive()
            ? builder.select(builder.lt(end, back), builder.add(whole, -1), whole)
            : builder.select(builder.lt(back, end), builder.add(whole, 1), whole);
    return builder.select(
        builder.eq(end, end), rounded, test.isUpward() ? builder.emit(Opcode.NEG, far) : far);
  }

  /** The count while the counter differs from the end, for a constant step. */
  public Value untilEqual() {
    Value count = whileHolds(step.bits() > 0 ? Counting.Test.LT : Counting.Test.GT);
    Value last = builder.add(start, builder.mul(builder.max(count, Value.of(0L)), step));
    require(builder.eq(last, end));
    return count;
  }

  /** The count while the test holds, after a CHECK that it does not hold for ever. */
  public Value whileHolds(Counting.Test test) {
    Value low = test.isUpward() ? start : end;
    Value high = test.isUpward() ? end : start;
    Value stride = test.isUpward() ? step : builder.emit(Opcode.NEG, step);
    Value span = builder.sub(high, low);
    boolean spanFits = (narrow && isInt(end)) || low.is(0);
    if (stride.is(1) && spanFits && !test.isInclusive() && (!narrow || isInt(end))) {
      return span;
    }
    if (stride.is(1) && narrow && isInt(end)) {
      require(fitsInt(builder.add(end, step)));
      return builder.add(span, 1);
    }
    Value runs = test.isInclusive() ? builder.le(low, high) : builder.lt(low, high);
    Value reach = test.isInclusive() ? span : builder.add(span, -1);
    Value count = builder.add(divide(reach, stride), 1);
    Value after = builder.add(start, builder.mul(count, step));
    Value beyond = test.isUpward() ? builder.le(end, after) : builder.le(after, end);
    // A constant end may be far enough from overflow for any start.
    boolean safe =
        end.isConstant()
            && step.isConstant()
            && fitsInt(builder.add(end, step)).is(1)
            && isInt(end);
    Value ends =
        builder.and(
            isPositive(stride), safe && narrow ? Value.TRUE : narrow ? fitsInt(after) : beyond);
    if (!spanFits) {
      ends = builder.and(ends, builder.le(Value.of(0L), span));
    }
    if (!narrow) {
      ends = builder.and(ends, isPositive(count));
    }
    require(builder.or(builder.not(runs), ends));
    return builder.select(runs, count, Value.of(0L));
  }

  /** The distance between two ints fits 32 bits, whose division is far cheaper on a device. */
  private Value divide(Value reach, Value stride) {
    if (!narrow || !isInt(end)) {
      return builder.emit(Opcode.DIV, reach, stride);
    }
    Value quotient =
        builder.emit(
            Opcode.UNSIGNED_DIV,
            builder.convert(reach, Type.I32),
            builder.convert(stride, Type.I32));
    return builder.emit(Opcode.ZERO_EXTEND, quotient);
  }

  private static boolean isInt(Value value) {
    return value.isConstant()
        ? value.bits() == (int) value.bits()
        : LoopTest.unwidened(value).type() == Type.I32;
  }

  private Value fitsInt(Value value) {
    return builder.eq(builder.wide(builder.convert(value, Type.I32)), value);
  }

  private Value isPositive(Value value) {
    return builder.lt(Value.of(0L), value);
  }

  private void require(Value condition) {
    builder.check(condition, OVERFLOW, start, end, step);
  }
}
