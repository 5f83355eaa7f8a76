package dev.merapi.benchmarks;

import java.util.Arrays;

/**
 * Finds the median host time of some work.
 *
 * @param seconds how long to warm up, and then how long to measure
 */
record Timer(double seconds) {
  private static final int FEWEST_RUNS = 3;
  private static final int MOST_RUNS = 50_000;

  /** Times {@code work}, but not the {@code reset} before each run of it. */
  double medianMicros(Runnable reset, Runnable work) {
    measure(reset, work, 1);
    return median(measure(reset, work, FEWEST_RUNS));
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private double[] measure(Runnable reset, Runnable work, int fewestRuns) {
    double[] micros = new double[MOST_RUNS];
    long end = System.nanoTime() + (long) (seconds * 1e9);
    int runs = 0;
    while (runs < fewestRuns || runs < MOST_RUNS && System.nanoTime() - end < 0) {
      reset.run();
      long start = System.nanoTime();
      work.run();
      micros[runs++] = (System.nanoTime() - start) / 1e3;
    }
    return Arrays.copyOf(micros, runs);
  }
}
