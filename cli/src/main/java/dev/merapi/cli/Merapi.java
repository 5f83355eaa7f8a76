package dev.merapi.cli;

import dev.merapi.GpuException;
import dev.merapi.internal.vulkan.Statistics;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The tool's entry point. */
@Command(
    name = "merapi",
    description = "Shows what devices offer, and what becomes of kernels.",
    subcommands = {DevicesCommand.class, ExplainCommand.class, CompileCommand.class})
public final class Merapi {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Merapi() {}

  /** Runs the command that the arguments name. */
  public static void main(String[] arguments) {
    System.setProperty(Statistics.PROPERTY, "true");
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Merapi())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(Merapi::report);
  }

  /** Gives only the message of what the user can mend, and leaves the rest their stack trace. */
  private static int report(Exception thrown, CommandLine command, ParseResult parsed)
      throws Exception {
    Exception failure =
        thrown instanceof UncheckedIOException wrapper ? wrapper.getCause() : thrown;
    if (!(failure instanceof IOException
        || failure instanceof GpuException
        || failure instanceof TranslationException)) {
      throw thrown;
    }
    command.getErr().println(message(failure));
    return CommandLine.ExitCode.SOFTWARE;
  }

  static String message(Exception failure) {
    if (failure instanceof NoSuchFileException missing) {
      return "There is no file or folder " + missing.getFile();
    } else if (failure instanceof FileSystemException) {
      return failure.toString();
    } else if (failure instanceof TranslationException refusal
        && refusal.diagnostic() == Diagnostic.CLASS_UNKNOWN) {
      String advice = "The tool needs a kernel that passes it an object of a known class.";
      return refusal.getMessage().replace(Diagnostic.CLASS_UNKNOWN.advice(), advice);
    }
    return String.valueOf(failure.getMessage());
  }
}
