package dev.merapi.samples;

import dev.merapi.Gpu;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the samples share: checking options, and timing a kernel beside the JVM. */
abstract class Sample implements Callable<Integer> {
  /** The most elements that a sample puts in one array, so that the default heap holds them. */
  static final int MOST_ELEMENTS = 1 << 26;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec command;

  private boolean agreed = true;

  abstract void run() throws IOException;

  @Override
  public final Integer call() throws IOException {
    run();
    return agreed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Runs the same work on the device and on the JVM, and returns the device's result. */
  final <T> T compare(Supplier<T> onDevice, Supplier<T> onJvm, BiPredicate<T, T> agree) {
    print("Device", Gpu.device().name());
    time("First launch", onDevice);
    T result = time("Next launch", onDevice);
    agreed = agree.test(result, time("JVM, one thread", onJvm));
    print("Results agree", agreed ? "yes" : "NO");
    return result;
  }

  /** Does some work, and prints how long it took. */
  final <T> T time(String label, Supplier<T> work) {
    long start = System.nanoTime();
    T result = work.get();
    print(label, "%.1f ms".formatted((System.nanoTime() - start) / 1e6));
    return result;
  }

  final void print(String label, Object value) {
    out().printf("%-17s%s%n", label, value);
  }

  final PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** Keeps a percentage up to date on the terminal, and clears it at the end. */
  @SuppressWarnings("SystemConsoleNull") // Where a console always exists, a log gets them too.
  final void showProgress(int done, int total) {
    if (System.console() != null) {
      command.commandLine().getErr().printf("%4s\r", done < total ? 100L * done / total + "%" : "");
    }
  }

  /** Refuses the command line unless the condition holds. */
  final void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), message);
    }
  }

  final void requireRange(String option, int value, int least, int most) {
    require(
        value >= least && value <= most,
        "%s must be from %d to %d, not %d".formatted(option, least, most, value));
  }
}
