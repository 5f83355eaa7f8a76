package dev.merapi.translator.analysis.integer;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A constant plus multiples of variables, with bounds on its value. It is immutable. Its arithmetic
 * throws {@link ArithmeticException} if a coefficient or a bound overflows.
 */
public final class AffineForm {
  final Map<IntegerVariable, Long> terms;
  final long constant;
  private final long low;
  private final long high;

  private AffineForm(Map<IntegerVariable, Long> terms, long constant, long low, long high) {
    this.terms = terms;
    this.constant = constant;
    this.low = low;
    this.high = high;
  }

  public static AffineForm of(long constant) {
    return new AffineForm(Map.of(), constant, constant, constant);
  }

  public static AffineForm of(IntegerVariable variable) {
    return variable.low == variable.high
        ? of(variable.low)
        : new AffineForm(Map.of(variable, 1L), 0, variable.low, variable.high);
  }

  public long low() {
    return low;
  }

  public long high() {
    return high;
  }

  /** Whether it has one value, which is then {@link #low}. */
  public boolean isConstant() {
    return low == high;
  }

  /** The same form, which the caller knows to lie between these bounds. */
  public AffineForm within(long least, long greatest) {
    long from = Math.max(low, least);
    long to = Math.min(high, greatest);
    return from > to ? this : from == to ? of(from) : new AffineForm(terms, constant, from, to);
  }

  public AffineForm plus(long addend) {
    return plus(of(addend));
  }

  public AffineForm plus(AffineForm other) {
    Map<IntegerVariable, Long> sum = new LinkedHashMap<>(terms);
    for (Map.Entry<IntegerVariable, Long> term : other.terms.entrySet()) {
      long coefficient = Math.addExact(sum.getOrDefault(term.getKey(), 0L), term.getValue());
      if (coefficient == 0) {
        sum.remove(term.getKey());
      } else {
        sum.put(term.getKey(), coefficient);
      }
    }
    long offset = Math.addExact(constant, other.constant);
    return sum.isEmpty()
        ? of(offset)
        : new AffineForm(
            sum, offset, Math.addExact(low, other.low), Math.addExact(high, other.high));
  }

  public AffineForm minus(AffineForm other) {
    return plus(other.times(-1));
  }

  public AffineForm times(long factor) {
    if (factor == 0) {
      return of(0);
    }
    Map<IntegerVariable, Long> scaled = new LinkedHashMap<>();
    for (Map.Entry<IntegerVariable, Long> term : terms.entrySet()) {
      scaled.put(term.getKey(), Math.multiplyExact(term.getValue(), factor));
    }
    long a = Math.multiplyExact(low, factor);
    long b = Math.multiplyExact(high, factor);
    return new AffineForm(
        scaled, Math.multiplyExact(constant, factor), Math.min(a, b), Math.max(a, b));
  }

  /** How many of its lowest bits are always zero. */
  public int trailingZeros() {
    long bits = constant;
    for (long coefficient : terms.values()) {
      bits |= coefficient;
    }
    return Long.numberOfTrailingZeros(bits);
  }

  /** Its value at a solution. A variable that the problem did not mention has its least value. */
  public long at(Map<IntegerVariable, Long> solution) {
    long value = constant;
    for (Map.Entry<IntegerVariable, Long> term : terms.entrySet()) {
      value += term.getValue() * solution.getOrDefault(term.getKey(), term.getKey().low);
    }
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AffineForm form
        && constant == form.constant
        && terms.equals(form.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode() * 31 + Long.hashCode(constant);
  }
}
