package dev.merapi.translator.ir.attribute;

/** Which operands of a product of packed bytes are signed. */
public enum Signs {
  BOTH,
  NEITHER,
  FIRST
}
