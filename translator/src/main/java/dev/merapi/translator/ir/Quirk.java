package dev.merapi.translator.ir;

/** A way in which drivers differ. Each is a boolean specialisation constant, numbered in order. */
public enum Quirk {
  /** The fma instruction rounds once, on floats. */
  FUSED_FLOAT_FMA,
  /** The fma instruction rounds once, on doubles. */
  FUSED_DOUBLE_FMA,
  /** Division of floats is correctly rounded. */
  EXACT_FLOAT_DIVISION,
  /** Division of doubles is correctly rounded. */
  EXACT_DOUBLE_DIVISION,
  /** The square root of a float is correctly rounded. */
  EXACT_FLOAT_SQRT,
  /** The square root of a double is correctly rounded. */
  EXACT_DOUBLE_SQRT,
  /** One fused step from the inverse square root gives every float's correctly rounded root. */
  FLOAT_SQRT_FROM_ESTIMATE,
  /** The minimum and maximum instructions put -0 below +0. */
  MIN_ORDERS_ZEROS,
  /** No instruction flushes a subnormal to zero. */
  KEEPS_SUBNORMALS,
  /** Loops silently end after 65,535 iterations in all. */
  CAPS_LOOPS,
  /** Branches that nest about 80 deep silently go wrong. */
  CAPS_NESTING,
  /** Arithmetic with a constant 0.0 or infinity is folded wrongly. */
  FOLDS_ZERO,
  /** A long that is a widened int is compared wrongly with a constant, as by Mesa 22. */
  NARROWS_COMPARISONS,
  /** A load through a row that all lanes share can follow an address that was never set. */
  LOADS_WHEN_INACTIVE
}
