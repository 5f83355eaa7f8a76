package dev.merapi.cli;

import dev.merapi.internal.engine.Engine;
import dev.merapi.translator.Translator;
import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.Size;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "explain", description = "Tells what the translator makes of a kernel.")
final class ExplainCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin TranslationOptions options = new TranslationOptions();

  @Parameters(
      paramLabel = "CLASS#METHOD",
      description = "The kernel, as in com.example.Kernels#saxpy.")
  String kernel = "";

  @Option(
      names = {"-cp", "--class-path"},
      description = "Jars and class folders (default: the current folder).")
  String classPath = ".";

  @Option(names = "--ir", description = "Also show the IR after each stage.")
  boolean showIr;

  @Option(names = "--spirv", description = "Also show each shader's SPIR-V.")
  boolean showSpirv;

  @Override
  public Integer call() throws IOException {
    String[] name = kernel.split("#|::", 2);
    if (name.length < 2 || name[0].isEmpty() || name[1].isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "Name the kernel as CLASS#METHOD, not " + kernel);
    }
    try (ClassPath classes = new ClassPath(ClassPath.split(classPath))) {
      for (MethodName method : classes.methods(name[0], name[1])) {
        explain(options.source(method, classes), spec.commandLine().getOut());
      }
    }
    return 0;
  }

  private void explain(KernelSource source, PrintWriter out) {
    LoopHistory history = new LoopHistory();
    Program program = Translator.translate(source, options.target(), history);
    out.println("kernel " + source.entry());
    history.print(out);
    for (Shader shader : program.shaders()) {
      describe(shader, out);
    }
    if (showIr) {
      history.stages().forEach((stage, function) -> out.println("\n// " + stage + "\n" + function));
      out.println("// the host's plan\n" + program.plan());
    }
    if (showSpirv) {
      for (Shader shader : program.shaders()) {
        out.println("\n; " + shader + "\n" + SpirvTools.disassemble(shader.code().spirv()));
      }
    }
  }

  private void describe(Shader shader, PrintWriter out) {
    ShaderCode.Traits traits = shader.code().traits();
    out.println("shader " + shader + " for " + LoopHistory.line(shader.signature().position()));
    out.println("  group size: " + sizes(shader.signature().groupSize(), " x "));
    out.println(
        "  bytes of shared memory: "
            + (traits.sharedBytes().isEmpty() ? "0" : sizes(traits.sharedBytes(), " + ")));
    out.println(
        "  arguments: "
            + String.join(
                ", ", shader.arguments().stream().map(ExplainCommand::argument).toList()));
    List<String> checks =
        traits.faultSites().stream()
            .filter(site -> site.cause() == FaultSite.Cause.CHECK)
            .map(site -> LoopHistory.line(site.position()))
            .distinct()
            .toList();
    out.println(
        "  checks on the device: " + (checks.isEmpty() ? "none" : String.join(", ", checks)));
    if (!traits.softwareDoubles().isEmpty()) {
      out.println("  doubles on integers: " + String.join(", ", traits.softwareDoubles()));
    }
    Engine engine = options.engine();
    if (engine != null && shader.sizeArguments() == 0) {
      engine
          .statistics(shader, new long[0])
          .forEach((name, value) -> out.println("  " + name + ": " + value));
    }
  }

  private static String sizes(List<Size> sizes, String separator) {
    return String.join(
        separator,
        sizes.stream()
            .map(size -> size.isConstant() ? Long.toString(size.factor()) : "(set at launch)")
            .toList());
  }

  private static String argument(Argument argument) {
    return argument.type()
        + (argument.reads() ? " read" : "")
        + (argument.writes() ? " written" : "");
  }
}
