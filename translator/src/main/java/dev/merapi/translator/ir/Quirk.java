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
  /** Loops silently end after 65,535 iterations in all. */
  CAPS_LOOPS
}
