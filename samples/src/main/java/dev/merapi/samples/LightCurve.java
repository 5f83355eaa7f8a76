package dev.merapi.samples;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Random;

/** A star's brightness at some times, in any order and at any spacing. */
record LightCurve(double[] times, double[] values) {
  static final double GENERATED_PERIOD = 0.7391;

  /** Returns a variable star, observed at random for a year through noise as strong as itself. */
  static LightCurve generated() {
    Random random = new Random(1);
    double[] times = random.doubles(300, 0, 365).toArray();
    double[] values = new double[times.length];
    Arrays.setAll(
        values,
        i ->
            14
                + 0.3
                    * (Math.sin(2 * Math.PI * times[i] / GENERATED_PERIOD)
                        + random.nextGaussian()));
    return new LightCurve(times, values);
  }

  double span() {
    DoubleSummaryStatistics range = Arrays.stream(times).summaryStatistics();
    return range.getMax() - range.getMin();
  }

  /** Returns this curve with times around 0, and values of mean 0 whose squares add up to 1. */
  LightCurve normalised() {
    double[] deviations = centred(values);
    double length = Math.sqrt(Arrays.stream(deviations).map(value -> value * value).sum());
    return new LightCurve(
        centred(times), Arrays.stream(deviations).map(value -> value / length).toArray());
  }

  private static double[] centred(double[] numbers) {
    double mean = Arrays.stream(numbers).average().orElseThrow();
    return Arrays.stream(numbers).map(number -> number - mean).toArray();
  }
}
