package dev.merapi.benchmarks.load;

import dev.merapi.benchmarks.Processes;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code run.sh benchmark load}. */
@Command(name = "load", description = "Runs load scenarios, each in a JVM of its own.")
public final class LoadCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec command;

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all")
  private List<Scenario> scenarios = List.of(Scenario.values());

  @Option(names = "--small", description = "Run a slice of each, and check only its results.")
  private boolean small;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private LoadCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    int status = ExitCode.OK;
    for (Scenario scenario : scenarios) {
      out.println(scenario);
      Process process =
          Processes.start(
              Processes.java(
                  scenario.options(), Scenario.class, scenario.name(), Boolean.toString(small)));
      process.inputReader().lines().forEach(out::println);
      if (process.waitFor() != 0) {
        out.println("  FAILED");
        status = ExitCode.SOFTWARE;
      }
    }
    return status;
  }
}
