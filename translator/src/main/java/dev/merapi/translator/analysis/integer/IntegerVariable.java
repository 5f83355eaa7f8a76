package dev.merapi.translator.analysis.integer;

/** An unknown integer between two bounds. It is equal only to itself. */
public final class IntegerVariable {
  final long low;
  final long high;
  Constraint definition = Constraint.TRUE;

  public IntegerVariable(long low, long high) {
    this.low = low;
    this.high = high;
  }

  /** Ties it to other variables. The constraint joins every problem that mentions this one. */
  public void define(Constraint constraint) {
    definition = constraint;
  }
}
