package dev.merapi.translator.ir.attribute;

/** Which accesses a fence keeps on their side of it, for the whole device. */
public enum Fence {
  ACQUIRE,
  RELEASE,
  BOTH
}
