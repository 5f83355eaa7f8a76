package dev.merapi.benchmarks;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints the results in Markdown, each row as soon as it is known. */
final class Table {
  private static final String LAYOUT = "| %-28s | %10s | %10s | %10s | %8s | %12s | %s |%n";
  private static final double LONG_MICROS = 100;

  private final PrintWriter out;
  private final List<Double> longSpeedUps = new ArrayList<>();
  private int failures;

  /** One case's times in microseconds. What was not measured is NaN. */
  record Times(double exact, double fast, double cuda, double stream) {}

  Table(PrintWriter out) {
    this.out = out;
    out.printf(LAYOUT, "workload", "Merapi", "fastMath", "CUDA", "speed-up", "stream", "check");
    out.printf(LAYOUT, "--", "--:", "--:", "--:", "--:", "--:", "--");
  }

  void add(String name, Times times, String check) {
    double speedUp = times.cuda() / times.exact();
    if (times.cuda() >= LONG_MICROS && !name.equals(FreshProcess.COLD_START.label())) {
      longSpeedUps.add(speedUp);
    }
    out.printf(
        LAYOUT,
        name,
        micros(times.exact()),
        micros(times.fast()),
        micros(times.cuda()),
        number("%.2f", speedUp),
        micros(times.stream()),
        check);
  }

  void addFailure(String name, Exception failure) {
    failures++;
    addNote(name, "FAILED: " + failure.toString().replace('\n', ' '));
  }

  private void addNote(String name, String note) {
    out.printf(LAYOUT, name, "", "", "", "", "", note);
  }

  /** Prints the summary, and returns whether every case passed. */
  boolean finish(String device) {
    out.printf("%nMedian microseconds on %s. The speed-up is CUDA's time over Merapi's.%n", device);
    if (!longSpeedUps.isEmpty()) {
      double mean = Math.exp(longSpeedUps.stream().mapToDouble(Math::log).average().orElseThrow());
      out.printf(
          "Its geometric mean over the %d cases where CUDA takes %s us or more is %s.%n",
          longSpeedUps.size(), micros(LONG_MICROS), number("%.2f", mean));
    }
    if (failures > 0) {
      out.printf("%d failed.%n", failures);
    }
    return failures == 0;
  }

  static String micros(double micros) {
    return number(micros < 100 ? "%.1f" : "%,.0f", micros);
  }

  private static String number(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
