package dev.merapi.internal.residency;

/** Which elements of a range a dispatch stores to, if it does not fault. */
public enum Coverage {
  NONE,
  /** Any of them, or none. */
  PARTIAL,
  /** Every one. */
  FULL,
  /** Every one, and it reads none. */
  OVERWRITE
}
