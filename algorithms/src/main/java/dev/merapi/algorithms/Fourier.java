package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import java.util.Objects;

/**
 * Fast Fourier transforms of complex data, in place, of any length.
 *
 * <p>An array holds each real part before its imaginary part, and any number of whole signals, or
 * row-major images, one after another; each is transformed. Lengths with no prime factor above 31
 * are fastest. The first call with each shape compiles code for it. A call inside a kernel is part
 * of that launch.
 */
public final class Fourier {
  /** Which way a transform goes. */
  public enum Direction {
    /** X[k] is the sum of x[j] e^(-2 pi i j k / n). */
    FORWARD,
    /** Undoes FORWARD, so it includes the division by n. */
    INVERSE
  }

  private Fourier() {}

  /**
   * Transforms signals.
   *
   * @param length the complex numbers in each
   * @throws IllegalArgumentException if the data is not a whole number of signals
   */
  public static void transform(float[] data, Direction direction, int length) {
    transform(data, direction, 1, length);
  }

  /**
   * Transforms images along both axes.
   *
   * @throws IllegalArgumentException if the data is not a whole number of images
   */
  public static void transform(float[] data, Direction direction, int rows, int columns) {
    boolean inverse = Objects.requireNonNull(direction) == Direction.INVERSE;
    Gpu.launch(() -> alongBothAxes(new FloatReal.Array(data), inverse, rows, columns));
  }

  /** As {@link #transform(float[], Direction, int)}. */
  public static void transform(double[] data, Direction direction, int length) {
    transform(data, direction, 1, length);
  }

  /** As {@link #transform(float[], Direction, int, int)}. */
  public static void transform(double[] data, Direction direction, int rows, int columns) {
    boolean inverse = Objects.requireNonNull(direction) == Direction.INVERSE;
    Gpu.launch(() -> alongBothAxes(new DoubleReal.Array(data), inverse, rows, columns));
  }

  /** As {@link #transform(float[], Direction, int)}. */
  public static void transform(FloatArray data, Direction direction, int length) {
    transform(data, direction, 1, length);
  }

  /** As {@link #transform(float[], Direction, int, int)}. */
  public static void transform(FloatArray data, Direction direction, int rows, int columns) {
    boolean inverse = Objects.requireNonNull(direction) == Direction.INVERSE;
    Gpu.launch(() -> alongBothAxes(new FloatReal.Array(data.asArray()), inverse, rows, columns));
  }

  /** As {@link #transform(float[], Direction, int)}. */
  public static void transform(DoubleArray data, Direction direction, int length) {
    transform(data, direction, 1, length);
  }

  /** As {@link #transform(float[], Direction, int, int)}. */
  public static void transform(DoubleArray data, Direction direction, int rows, int columns) {
    boolean inverse = Objects.requireNonNull(direction) == Direction.INVERSE;
    Gpu.launch(() -> alongBothAxes(new DoubleReal.Array(data.asArray()), inverse, rows, columns));
  }

  private static <R extends Real<R>> void alongBothAxes(
      Real.Array<R> data, boolean inverse, int rows, int columns) {
    int parts = data.length();
    if (rows < 1 || columns < 1 || parts % (2L * rows * columns) != 0) {
      throw new IllegalArgumentException(
          "An array of length "
              + parts
              + " is not a whole number of "
              + rows
              + " by "
              + columns
              + " complex numbers");
    }
    if (parts > 0 && Fallback.applies()) {
      JvmFourier.transform(data, inverse, rows, columns);
    } else if (parts > 0) {
      FourierPlan.transform(data, inverse, rows, columns);
    }
  }
}
