package dev.merapi.translator.analysis.integer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The operations that become linear with one more variable: choices, and divisions, masks and
 * wrapping by constants.
 */
public final class QuasiAffine {
  private static final AffineForm ZERO = AffineForm.of(0);
  private static final long INTS = 1L << Integer.SIZE;

  /** By dividend and divisor, so that {@code i / n} and {@code i % n} share a variable. */
  private final Map<List<Object>, AffineForm> quotients = new HashMap<>();

  public static AffineForm choose(Constraint condition, AffineForm yes, AffineForm no) {
    if (condition == Constraint.TRUE || condition == Constraint.FALSE) {
      return condition == Constraint.TRUE ? yes : no;
    }
    IntegerVariable variable =
        new IntegerVariable(Math.min(yes.low(), no.low()), Math.max(yes.high(), no.high()));
    AffineForm chosen = AffineForm.of(variable);
    variable.define(condition.choose(Constraint.equal(chosen, yes), Constraint.equal(chosen, no)));
    return chosen;
  }

  public static AffineForm min(AffineForm a, AffineForm b) {
    return choose(Constraint.atMost(a, b), a, b)
        .within(Long.MIN_VALUE, Math.min(a.high(), b.high()));
  }

  public static AffineForm max(AffineForm a, AffineForm b) {
    return choose(Constraint.atMost(b, a), a, b).within(Math.max(a.low(), b.low()), Long.MAX_VALUE);
  }

  /** The quotient by a positive divisor, rounded down. */
  public AffineForm floorDiv(AffineForm a, long divisor) {
    List<Object> key = List.of(a, divisor, a.low(), a.high());
    AffineForm quotient = divisor == 1 ? a : quotients.get(key);
    if (quotient == null) {
      IntegerVariable variable =
          new IntegerVariable(Math.floorDiv(a.low(), divisor), Math.floorDiv(a.high(), divisor));
      quotient = AffineForm.of(variable);
      AffineForm rest = a.minus(quotient.times(divisor));
      variable.define(
          Constraint.atMost(ZERO, rest).and(Constraint.less(rest, AffineForm.of(divisor))));
      quotients.put(key, quotient);
    }
    return quotient;
  }

  public AffineForm floorMod(AffineForm a, long divisor) {
    return a.minus(floorDiv(a, divisor).times(divisor)).within(0, divisor - 1);
  }

  /** Java's quotient, rounded towards zero, by a divisor other than zero. */
  public AffineForm divide(AffineForm a, long divisor) {
    long size = Math.absExact(divisor);
    AffineForm biased = choose(Constraint.atMost(ZERO, a), a, a.plus(size - 1));
    return floorDiv(biased, size).times(Long.signum(divisor));
  }

  public AffineForm remainder(AffineForm a, long divisor) {
    long most = Math.absExact(divisor) - 1;
    return a.minus(divide(a, divisor).times(divisor)).within(a.low() < 0 ? -most : 0, most);
  }

  /** The bitwise and with a constant, as a sum over its runs of ones. */
  public AffineForm mask(AffineForm a, long bits) {
    if (bits < 0) {
      return a.minus(mask(a, ~bits));
    }
    AffineForm sum = ZERO;
    for (long rest = bits; rest != 0; ) {
      long first = Long.lowestOneBit(rest);
      long end = Long.lowestOneBit(Math.addExact(rest, first));
      sum = sum.plus(floorMod(a, end).minus(floorMod(a, first)).within(0, end - first));
      rest &= -end;
    }
    return sum;
  }

  /** The int that has the same low 32 bits. */
  public AffineForm toInt(AffineForm a) {
    return floorMod(a.plus(INTS / 2), INTS).plus(-INTS / 2);
  }

  /** The low 32 bits, as a number that is not negative. */
  public AffineForm toUnsignedInt(AffineForm a) {
    return floorMod(a, INTS);
  }
}
