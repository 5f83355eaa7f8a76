package dev.merapi;

import java.io.Serializable;

/**
 * The types of the lambdas that {@link Gpu#forEach} and its reducing forms run on a device. As with
 * {@link VoidKernel}, nothing is ever serialized.
 */
public final class LoopBody {
  private LoopBody() {}

  /** The body of one parallel loop. */
  @FunctionalInterface
  public interface Of1 extends Serializable {
    /** Runs one iteration. */
    void run(int index);
  }

  /** The body of two nested parallel loops. */
  @FunctionalInterface
  public interface Of2 extends Serializable {
    /** Runs one iteration. */
    void run(int x, int y);
  }

  /** The body of three nested parallel loops. */
  @FunctionalInterface
  public interface Of3 extends Serializable {
    /** Runs one iteration. */
    void run(int x, int y, int z);
  }

  /** What each iteration contributes to a reduction of {@code int} values. */
  @FunctionalInterface
  public interface IntTerm extends Serializable {
    /** Returns the contribution of one iteration. */
    int at(int index);
  }

  /** The operation of a reduction of {@code int} values, such as {@code Integer::sum}. */
  @FunctionalInterface
  public interface IntCombiner extends Serializable {
    /** Returns the total with one more term. */
    int combine(int total, int term);
  }

  /** What each iteration contributes to a reduction of {@code long} values. */
  @FunctionalInterface
  public interface LongTerm extends Serializable {
    /** Returns the contribution of one iteration. */
    long at(int index);
  }

  /** The operation of a reduction of {@code long} values, such as {@code Long::sum}. */
  @FunctionalInterface
  public interface LongCombiner extends Serializable {
    /** Returns the total with one more term. */
    long combine(long total, long term);
  }

  /** What each iteration contributes to a reduction of {@code float} values. */
  @FunctionalInterface
  public interface FloatTerm extends Serializable {
    /** Returns the contribution of one iteration. */
    float at(int index);
  }

  /** The operation of a reduction of {@code float} values, such as {@code Float::sum}. */
  @FunctionalInterface
  public interface FloatCombiner extends Serializable {
    /** Returns the total with one more term. */
    float combine(float total, float term);
  }

  /** What each iteration contributes to a reduction of {@code double} values. */
  @FunctionalInterface
  public interface DoubleTerm extends Serializable {
    /** Returns the contribution of one iteration. */
    double at(int index);
  }

  /** The operation of a reduction of {@code double} values, such as {@code Double::sum}. */
  @FunctionalInterface
  public interface DoubleCombiner extends Serializable {
    /** Returns the total with one more term. */
    double combine(double total, double term);
  }
}
