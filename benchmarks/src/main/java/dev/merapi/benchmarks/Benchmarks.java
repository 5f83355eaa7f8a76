package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.GpuException;
import dev.merapi.benchmarks.Workload.Case;
import dev.merapi.benchmarks.load.LoadCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code run.sh benchmark}. */
@Command(
    name = "./run.sh benchmark",
    description = "Times workloads, checked against the JVM, beside CUDA and parallel streams.",
    sortOptions = false,
    subcommands = LoadCommand.class)
public final class Benchmarks implements Callable<Integer> {
  private static final String ALL = "all";
  private static final Pattern SIZED = Pattern.compile("(.+):([1-9][0-9]{0,8})");

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec command;

  @Parameters(
      paramLabel = "NAME",
      description = "A suite, a workload, WORKLOAD:SIZE or all. Default: start launches loops")
  private List<String> names = List.of(FreshProcess.SUITE, "launches", "loops");

  @Option(names = "--interfaces", description = "Time each way to launch a kernel instead.")
  private boolean interfaces;

  @Option(
      names = "--break-even",
      arity = "0..1",
      paramLabel = "WORD",
      description = "Find the size from which each algorithm pays instead, or each with this word.")
  private @Nullable String breakEven;

  @Option(names = "--small", description = "Use sizes that suit a software driver.")
  private boolean small;

  @Option(
      names = "--seconds",
      description =
          "Warm up each case for so long, then time it as long. Default: ${DEFAULT-VALUE}")
  private double seconds = 0.25;

  @Option(names = "--no-stream", description = "Leave out the parallel streams.")
  private boolean noStream;

  @Option(names = "--no-cuda", description = "Leave out CUDA.")
  private boolean noCuda;

  @Option(
      names = "--cuda",
      paramLabel = "BINARY",
      description = "Use this build of main.cu, rather than run nvcc.")
  private @Nullable Path cudaBinary;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Benchmarks() {}

  /** Runs the benchmarks that the arguments name. */
  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    CommandLine commandLine =
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true);
    StringBuilder suites = new StringBuilder("%nSuites:%n  " + FreshProcess.SUITE + ":");
    Stream.of(FreshProcess.values()).forEach(fresh -> suites.append(' ').append(fresh.label()));
    for (Suite suite : Suite.values()) {
      suites.append("%n  ").append(suite.label()).append(':');
      suite.workloads().forEach(workload -> suites.append(' ').append(workload.name()));
    }
    commandLine.getCommandSpec().usageMessage().footer(suites.toString());
    return commandLine;
  }

  @Override
  public Integer call() {
    try {
      return run() ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (IOException | GpuException failure) {
      command.commandLine().getErr().println("error: " + failure.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  private boolean run() throws IOException {
    Timer timer = new Timer(seconds);
    if (interfaces) {
      Interfaces.run(timer, small, command.commandLine().getOut());
      return true;
    }
    if (breakEven != null) {
      BreakEven.run(breakEven, timer, small, command.commandLine().getOut());
      return true;
    }
    List<Case> cases = names.stream().flatMap(name -> select(name).stream()).distinct().toList();
    CudaBaseline cuda = findCuda();
    Table table = new Table(command.commandLine().getOut());
    // First, because a driver starts faster while another process holds the device.
    for (FreshProcess workload : FreshProcess.values()) {
      if (names.stream().anyMatch(name -> selects(name, FreshProcess.SUITE, workload.label()))) {
        workload.time(small ? 1 : 3, cuda, table);
      }
    }
    new Comparison(timer, cuda == null ? Map.of() : cuda.run(cases, timer), !noStream)
        .run(cases, table);
    return table.finish(Gpu.device().name());
  }

  private List<Case> select(String word) {
    Matcher sized = SIZED.matcher(word);
    boolean hasSize = sized.matches();
    String name = hasSize ? sized.group(1) : word;
    List<Case> cases = new ArrayList<>();
    for (Suite suite : Suite.values()) {
      for (Workload workload : suite.workloads()) {
        if (selects(name, suite.label(), workload.name())) {
          (hasSize ? List.of(Integer.valueOf(sized.group(2))) : sizesOf(workload))
              .forEach(size -> cases.add(workload.at(size)));
        }
      }
    }
    if (cases.isEmpty()
        && Stream.of(FreshProcess.values())
            .noneMatch(fresh -> selects(word, FreshProcess.SUITE, fresh.label()))) {
      throw new ParameterException(command.commandLine(), "There is no suite or workload " + word);
    }
    return cases;
  }

  private List<Integer> sizesOf(Workload workload) {
    return small ? List.of(workload.smallSize()) : workload.sizes();
  }

  private @Nullable CudaBaseline findCuda() {
    if (noCuda) {
      return null;
    }
    try {
      return cudaBinary != null ? new CudaBaseline(cudaBinary) : CudaBaseline.compile();
    } catch (IOException missing) {
      command.commandLine().getErr().println("Leaving out CUDA: " + missing.getMessage());
      return null;
    }
  }

  private static boolean selects(String name, String suite, String workload) {
    return name.equals(ALL) || name.equals(suite) || name.equals(workload);
  }
}
