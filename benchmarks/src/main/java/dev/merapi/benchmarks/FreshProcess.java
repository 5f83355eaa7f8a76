package dev.merapi.benchmarks;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workloads that need a process of their own, which prints its time in microseconds. */
enum FreshProcess {
  COLD_START("cold-start", ColdStart.class),
  EARLY_LAUNCHES("early-launches", EarlyLaunches.class),
  FIRST_TRANSLATION("first-translation", Translations.class),
  WARM_TRANSLATION("warm-translation", Translations.class);

  static final String SUITE = "start";

  private final String label;
  private final Class<?> program;

  FreshProcess(String label, Class<?> program) {
    this.label = label;
    this.program = program;
  }

  String label() {
    return label;
  }

  /** Adds a row with the medians of some runs. */
  void time(int runs, @Nullable CudaBaseline cuda, Table table) {
    try {
      boolean launches = program != Translations.class;
      double merapi = medianMicros(Processes.java(List.of(), program, label), runs);
      double baseline =
          cuda == null || !launches ? Double.NaN : medianMicros(cuda.command(label), runs);
      table.add(
          label,
          new Table.Times(merapi, Double.NaN, baseline, Double.NaN),
          launches ? "same bits" : "");
    } catch (IOException | NumberFormatException failure) {
      table.addFailure(label, failure);
    }
  }

  private static double medianMicros(List<String> command, int runs) throws IOException {
    double[] micros = new double[runs];
    for (int run = 0; run < runs; run++) {
      micros[run] = Double.parseDouble(Processes.output(command));
    }
    return Timer.median(micros);
  }
}
