package dev.merapi.samples;

import dev.merapi.GpuException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The command line of {@code run.sh}. */
@Command(
    name = "./run.sh",
    description =
        "Runs a sample on the GPU and on the JVM, and compares. The default is mandelbrot.",
    footer = "%nFor the benchmarks, see ./run.sh benchmark --help",
    subcommands = {
      Mandelbrot.class,
      Blur.class,
      ConjugateGradients.class,
      KMeans.class,
      Softmax.class,
      PathTracer.class,
      PeriodSearch.class,
      LanguageModel.class
    })
public final class Samples {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Samples() {}

  /** Runs the sample that the arguments name. */
  public static void main(String[] arguments) {
    System.setProperty("java.awt.headless", "true");
    System.exit(
        commandLine().execute(arguments.length == 0 ? new String[] {"mandelbrot"} : arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Samples())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(Samples::report);
  }

  /** Gives one line for what the user can mend, and leaves the rest their stack trace. */
  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(failure instanceof IOException || failure instanceof GpuException)) {
      throw failure;
    }
    // A file system's exception names only the file in its message, and the cause in its class.
    command
        .getErr()
        .println(
            "error: " + (failure instanceof FileSystemException ? failure : failure.getMessage()));
    return CommandLine.ExitCode.SOFTWARE;
  }
}
