package dev.merapi.translator.ir.attribute;

import org.jspecify.annotations.Nullable;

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
  LOAD;

  /** The one operation that stands for both this and another, if there is another. */
  public AtomicOperation mixedWith(@Nullable AtomicOperation other) {
    return other == null || other == this ? this : COMPARE_AND_EXCHANGE;
  }
}
