package dev.merapi.translator.ir;

/** A relaxed atomic update. MIN and MAX mean what they do in {@link Math}. */
public enum AtomicOperation {
  ADD,
  MUL,
  MIN,
  MAX,
  AND,
  OR,
  XOR,
  EXCHANGE,
  COMPARE_AND_EXCHANGE,
  /** Takes no value, and changes nothing. */
  LOAD
}
