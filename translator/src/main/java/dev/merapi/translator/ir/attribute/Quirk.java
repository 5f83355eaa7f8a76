package dev.merapi.translator.ir.attribute;

import java.util.List;

/** A way in which drivers differ. Each is a boolean specialisation constant, numbered in order. */
public enum Quirk {
  /** The fma instruction rounds once, on floats. */
  FUSED_FLOAT_FMA(Probe.FLOATS),
  /** The fma instruction rounds once, on doubles. */
  FUSED_DOUBLE_FMA(Probe.DOUBLES),
  /** Division of floats is correctly rounded. */
  EXACT_FLOAT_DIVISION(Probe.FLOATS),
  /** Division of doubles is correctly rounded. */
  EXACT_DOUBLE_DIVISION(Probe.DOUBLES),
  /** The square root of a float is correctly rounded. */
  EXACT_FLOAT_SQRT(Probe.FLOATS),
  /** The square root of a double is correctly rounded. */
  EXACT_DOUBLE_SQRT(Probe.DOUBLES),
  /** One fused step from the inverse square root gives every float's correctly rounded root. */
  FLOAT_SQRT_FROM_ESTIMATE(Probe.FLOATS),
  /** The minimum and maximum of floats put -0 below +0. */
  FLOAT_MIN_ORDERS_ZEROS(Probe.FLOATS),
  /** The minimum and maximum of doubles put -0 below +0. */
  DOUBLE_MIN_ORDERS_ZEROS(Probe.DOUBLES),
  /**
   * Floor, ceil and rint are right on floats, except perhaps on subnormals and in a zero's sign.
   */
  EXACT_FLOAT_ROUNDING(Probe.FLOATS),
  /** The same on doubles. */
  EXACT_DOUBLE_ROUNDING(Probe.DOUBLES),
  /** Conversions between floats and integers give Java's results, where those are in range. */
  EXACT_FLOAT_CONVERSIONS(Probe.FLOATS),
  /** The same between doubles and any other numbers. */
  EXACT_DOUBLE_CONVERSIONS(Probe.DOUBLES),
  /** A half is widened exactly, even a subnormal one. */
  EXACT_HALF_CONVERSIONS(Probe.HALVES),
  /** Sums, differences, products and comparisons of floats are right. */
  EXACT_FLOAT_ARITHMETIC(Probe.FLOATS),
  /** Sums, differences, products and comparisons of doubles are right. */
  EXACT_DOUBLE_ARITHMETIC(Probe.DOUBLES),
  /** The integer instructions that have no quirk of their own are right. */
  EXACT_INTEGER_ARITHMETIC(Probe.INTEGERS),
  /** Quotients of integers are right. */
  EXACT_INTEGER_DIVISION(Probe.INTEGERS),
  /** The upper halves of products are right. */
  EXACT_HIGH_PRODUCTS(Probe.INTEGERS),
  /** Products of packed bytes are right. */
  EXACT_DOT_PRODUCTS(Probe.INTEGERS),
  /** Counts of ones and of leading and trailing zeros are right, as is the reversal of bits. */
  EXACT_BIT_OPERATIONS(Probe.INTEGERS),
  /** No instruction flushes a subnormal to zero. */
  KEEPS_SUBNORMALS(Probe.FLOATS, Probe.DOUBLES),
  /** Loops silently end after 65,535 iterations in all. */
  CAPS_LOOPS,
  /** Branches that nest about 80 deep silently go wrong. */
  CAPS_NESTING,
  /** Compiling takes time by the square of the longest run of arithmetic. */
  SLOW_ON_LONG_RUNS,
  /** Arithmetic with a constant 0.0 or infinity is folded wrongly. */
  FOLDS_ZERO,
  /** A long that is a widened int is compared wrongly with a constant, as by Mesa 22. */
  NARROWS_COMPARISONS,
  /** A load from an address that all lanes share is made even when no lane is active. */
  LOADS_WHEN_INACTIVE;

  /** A part of the self-test. Each runs when a kernel first depends on one of its quirks. */
  public enum Probe {
    HALVES,
    FLOATS,
    DOUBLES,
    INTEGERS;

    /** The quirk for the instructions of this kind that nothing can replace. */
    public Quirk foundation() {
      return this == INTEGERS
          ? EXACT_INTEGER_ARITHMETIC
          : this == DOUBLES ? EXACT_DOUBLE_ARITHMETIC : EXACT_FLOAT_ARITHMETIC;
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Probe> probes;

  Quirk(Probe... probes) {
    this.probes = List.of(probes);
  }

  /**
   * The probes that can disprove it. One with none is a defect of software drivers, whose remedy is
   * harmless where it is absent.
   */
  public List<Probe> probes() {
    return probes;
  }
}
