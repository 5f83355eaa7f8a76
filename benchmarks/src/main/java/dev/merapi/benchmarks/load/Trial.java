package dev.merapi.benchmarks.load;

import java.util.Locale;
import java.util.function.Consumer;

/**
 * One run of a scenario.
 *
 * @param small whether to run only a slice, too short for times and trends to mean anything
 * @param out takes each line of the report
 */
record Trial(boolean small, Consumer<String> out) {
  int size(int ifSmall, int full) {
    return small ? ifSmall : full;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  void report(String format, Object... values) {
    out.accept("  " + String.format(Locale.ROOT, format, values));
  }

  /** Checks a measurement, unless this is a slice. */
  void expect(boolean condition, String failure) {
    check(small || condition, failure);
  }

  /** Checks a result. */
  static void check(boolean condition, String failure) {
    if (!condition) {
      throw new IllegalStateException(failure);
    }
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
