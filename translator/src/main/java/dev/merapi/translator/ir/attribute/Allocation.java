package dev.merapi.translator.ir.attribute;

/** What a new array is for. */
public enum Allocation {
  /** A Java array. */
  ZEROED,
  /** Each element is written before it is read. */
  SCRATCH,
  /** A few elements that a dispatch writes for the host to read, not zeroed. */
  RESULT
}
