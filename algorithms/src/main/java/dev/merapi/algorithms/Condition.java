package dev.merapi.algorithms;

import java.io.Serializable;

/**
 * The tests that {@link GpuArrays#filter} takes. They are serializable so that a launch can find
 * their code.
 */
public final class Condition {
  private Condition() {}

  /** A test of one {@code int}. */
  @FunctionalInterface
  public interface OfInt extends Serializable {
    /** Returns whether the value passes. */
    boolean holds(int value);
  }

  /** A test of one {@code long}. */
  @FunctionalInterface
  public interface OfLong extends Serializable {
    /** Returns whether the value passes. */
    boolean holds(long value);
  }

  /** A test of one {@code float}. */
  @FunctionalInterface
  public interface OfFloat extends Serializable {
    /** Returns whether the value passes. */
    boolean holds(float value);
  }

  /** A test of one {@code double}. */
  @FunctionalInterface
  public interface OfDouble extends Serializable {
    /** Returns whether the value passes. */
    boolean holds(double value);
  }
}
