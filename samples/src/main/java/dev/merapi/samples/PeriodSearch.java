package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A Lomb-Scargle search, in {@code double} with sines and cosines. */
@Command(
    name = "period-search",
    description = "Finds the periods of a light curve, and plots its periodogram.",
    sortOptions = false)
public final class PeriodSearch extends Sample {
  /** Frequencies tried across one peak, whose width is the inverse of the time span. */
  private static final int OVERSAMPLING = 10;

  private static final int PEAKS_SHOWN = 3;

  /** Terms in one launch: few enough that a software driver still shows progress. */
  private static final int TERMS_AT_ONCE = 1 << 26;

  @Parameters(
      paramLabel = "CSV",
      arity = "0..1",
      description = "A table of times and values. Default: a generated star, of period 0.7391.")
  private @Nullable Path table;

  @Mixin private LightCurveReader reader = new LightCurveReader();

  @Option(
      names = "--shortest",
      description = "The shortest period to try, in the table's unit. Default: ${DEFAULT-VALUE}")
  private double shortest = 0.1;

  @Option(
      names = {"-o", "--output"},
      description = "The plot to write, in SVG. Default: ${DEFAULT-VALUE}")
  private Path output = Path.of("periodogram.svg");

  PeriodSearch() {}

  /**
   * Fits a sinusoid at each of the frequencies {@code lowest + k * step}, to values whose mean is
   * 0.
   *
   * @param powers receives the part of the values' sum of squares that each fit explains
   */
  @Kernel
  public static void periodogram(
      double[] times, double[] values, double lowest, double step, double[] powers) {
    for (@Parallel int k = 0; k < powers.length; k++) {
      powers[k] = power(times, values, 2 * Math.PI * (lowest + k * step));
    }
  }

  private static double power(double[] times, double[] values, double angularFrequency) {
    double valueCos = 0;
    double valueSin = 0;
    double cosCos = 0;
    double cosSin = 0;
    for (int i = 0; i < times.length; i++) {
      double cos = Math.cos(angularFrequency * times[i]);
      double sin = Math.sin(angularFrequency * times[i]);
      valueCos += values[i] * cos;
      valueSin += values[i] * sin;
      cosCos += cos * cos;
      cosSin += cos * sin;
    }
    double sinSin = times.length - cosCos;
    double determinant = cosCos * sinSin - cosSin * cosSin;
    double fit =
        sinSin * valueCos * valueCos
            + cosCos * valueSin * valueSin
            - 2 * cosSin * valueCos * valueSin;
    // Evenly spaced times can all fall on one phase, where there is nothing to fit.
    return determinant > 1e-9 * times.length * times.length ? fit / determinant : 0;
  }

  @Override
  void run() throws IOException {
    LightCurve curve = table == null ? LightCurve.generated() : reader.read(table, this::print);
    print("Points", curve.times().length);
    require(
        shortest > 0 && shortest < curve.span(),
        "--shortest must be above 0 and below the time span, which is " + curve.span());
    double step = 1 / (OVERSAMPLING * curve.span());
    double lowest = 1 / curve.span();
    double count = Math.ceil((1 / shortest - lowest) / step);
    require(count <= MOST_ELEMENTS, "That is too many frequencies to try: raise --shortest");
    Periodogram result = new Periodogram(lowest, step, new double[(int) count]);
    search(curve.normalised(), result);
    for (int peak : result.peaks(PEAKS_SHOWN)) {
      print("Period", "%.6g, of power %.3f".formatted(result.period(peak), result.powers()[peak]));
    }
    Files.writeString(output, result.toSvg());
    print("Wrote", output);
  }

  /**
   * Fills in the powers, a band of frequencies at a time. The JVM checks the start of the first.
   */
  private void search(LightCurve curve, Periodogram result) {
    double[] powers = result.powers();
    int band = Math.max(1, TERMS_AT_ONCE / curve.times().length);
    double[] checked = new double[Math.min(powers.length, band / 8 + 1)];
    compare(
        () -> searchBand(curve, result, 0, checked.length),
        () -> {
          periodogram(curve.times(), curve.values(), result.lowest(), result.step(), checked);
          return checked;
        },
        new Tolerance(1e-9)::allows);
    for (int done = 0; done < powers.length; done += band) {
      int count = Math.min(band, powers.length - done);
      System.arraycopy(searchBand(curve, result, done, count), 0, powers, done, count);
      showProgress(done + count, powers.length);
    }
  }

  private static double[] searchBand(LightCurve curve, Periodogram grid, int first, int count) {
    double[] powers = new double[count];
    double lowest = grid.frequency(first);
    Gpu.launch(
        PeriodSearch::periodogram, curve.times(), curve.values(), lowest, grid.step(), powers);
    return powers;
  }
}
