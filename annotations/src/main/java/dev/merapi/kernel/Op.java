package dev.merapi.kernel;

/** How a {@link Subgroup} combines values. Each has the meaning that it has in Java. */
public enum Op {
  /** The sum. */
  ADD,
  /** The product. */
  MUL,
  /** The least, as {@link Math#min}. */
  MIN,
  /** The greatest, as {@link Math#max}. */
  MAX,
  /** Bitwise or logical and; not for floating-point values. */
  AND,
  /** Bitwise or logical or; not for floating-point values. */
  OR,
  /** Bitwise or logical exclusive or; not for floating-point values. */
  XOR;

  /** {@return the combination of two boxed values, in the type of the first} */
  public Number apply(Number a, Number b) {
    if (a instanceof Integer || a instanceof Long) {
      return like(a, onIntegers(a.longValue(), b.longValue()));
    }
    // A double is wide enough that rounding twice gives the float sum or product.
    return like(a, onReals(a.doubleValue(), b.doubleValue()));
  }

  /** {@return what an exclusive scan gives its first lane, in the type of {@code sample}} */
  public Number identity(Number sample) {
    // Narrowing an infinity saturates, which gives each integer type's own extreme.
    double identity =
        switch (this) {
          case ADD, OR, XOR -> 0;
          case MUL -> 1;
          case MIN -> Double.POSITIVE_INFINITY;
          case MAX -> Double.NEGATIVE_INFINITY;
          case AND -> -1;
        };
    return like(sample, identity);
  }

  private long onIntegers(long a, long b) {
    return switch (this) {
      case ADD -> a + b;
      case MUL -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
    };
  }

  private double onReals(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case MUL -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR ->
          throw new IllegalArgumentException(this + " does not apply to floating-point values");
    };
  }

  private static Number like(Number sample, Number value) {
    if (sample instanceof Integer) {
      return value.intValue();
    } else if (sample instanceof Long) {
      return value.longValue();
    } else if (sample instanceof Float) {
      return value.floatValue();
    }
    return value.doubleValue();
  }
}
