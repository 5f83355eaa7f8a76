package dev.merapi.samples;

import java.util.function.IntToDoubleFunction;

/**
 * Compares results that may differ by rounding, because a sum was reordered or a function is
 * inexact.
 *
 * @param relative the total difference allowed, as a part of the expected values' total magnitude
 */
public record Tolerance(double relative) {
  /** Returns whether two arrays of one length are close. NaN is close to nothing. */
  public boolean allows(double[] actual, double[] expected) {
    return allows(expected.length, i -> actual[i], i -> expected[i]);
  }

  boolean allows(float[] actual, float[] expected) {
    return allows(expected.length, i -> actual[i], i -> expected[i]);
  }

  private boolean allows(int length, IntToDoubleFunction actual, IntToDoubleFunction expected) {
    double difference = 0;
    double magnitude = 0;
    for (int i = 0; i < length; i++) {
      difference += Math.abs(actual.applyAsDouble(i) - expected.applyAsDouble(i));
      magnitude += Math.abs(expected.applyAsDouble(i));
    }
    return difference <= relative * magnitude;
  }
}
