package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import org.jspecify.annotations.Nullable;

/** Inclusive bounds, as i64 values of the host. A missing bound is one that is not known. */
public record Interval(@Nullable Value low, @Nullable Value high) {
  public static final Interval UNKNOWN = new Interval(null, null);

  public static final Value MIN = Value.of((long) Integer.MIN_VALUE);
  public static final Value MAX = Value.of((long) Integer.MAX_VALUE);

  public static Interval point(Value value) {
    return new Interval(value, value);
  }

  public boolean isKnown() {
    return low != null && high != null;
  }

  /** The lower bound of an i32. */
  public Value lowest() {
    return low == null ? MIN : low;
  }

  /** The upper bound of an i32. */
  public Value highest() {
    return high == null ? MAX : high;
  }

  public Interval plus(Builder host, Interval other) {
    return isKnown() && other.isKnown()
        ? new Interval(host.add(lowest(), other.lowest()), host.add(highest(), other.highest()))
        : UNKNOWN;
  }

  /** The product, where one factor is within 32 bits and the other within 33. */
  public Interval times(Builder host, Interval other) {
    if (!isKnown() || !other.isKnown()) {
      return UNKNOWN;
    }
    Interval byLow = times(host, other.lowest());
    return other.lowest().equals(other.highest())
        ? byLow
        : byLow.union(host, times(host, other.highest()));
  }

  private Interval times(Builder host, Value factor) {
    Value first = host.mul(lowest(), factor);
    Value last = host.mul(highest(), factor);
    if (factor.isConstant()) {
      return factor.bits() < 0 ? new Interval(last, first) : new Interval(first, last);
    }
    return new Interval(host.min(first, last), host.max(first, last));
  }

  public Interval union(Builder host, Interval other) {
    return new Interval(
        low == null || other.low == null ? null : host.min(low, other.low),
        high == null || other.high == null ? null : host.max(high, other.high));
  }

  public Interval intersection(Builder host, Interval other) {
    return new Interval(
        low == null ? other.low : other.low == null ? low : host.max(low, other.low),
        high == null ? other.high : other.high == null ? high : host.min(high, other.high));
  }

  /** Whether every number within the known bounds is an i32. */
  public Value fits(Builder host) {
    return host.and(host.le(MIN, lowest()), host.le(highest(), MAX));
  }

  /** The bounds of the i32 that is congruent to a number within these. */
  public Interval wrapped(Builder host) {
    return isKnown() ? onlyIf(host, fits(host)) : UNKNOWN;
  }

  /** These bounds where a condition of the host holds, and otherwise those of any i32. */
  public Interval onlyIf(Builder host, Value condition) {
    return new Interval(
        low == null ? null : host.select(condition, low, MIN),
        high == null ? null : host.select(condition, high, MAX));
  }
}
