package dev.merapi.cli;

import dev.merapi.translator.Translator;
import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compile",
    description =
        "Writes the shaders of every @Kernel as validated SPIR-V, for other Vulkan hosts.")
final class CompileCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin TranslationOptions options = new TranslationOptions();

  @Parameters(paramLabel = "INPUT", description = "A jar or a class folder.")
  Path input = Path.of("");

  @Option(
      names = {"-o", "--output"},
      required = true,
      description = "The folder to write to.")
  Path output = Path.of("");

  @Option(
      names = {"-cp", "--class-path"},
      description = "Other jars and folders that the kernels use.")
  @Nullable String classPath;

  @Override
  public Integer call() throws IOException {
    if (Files.exists(output) && !Files.isDirectory(output)) {
      throw new IOException(output + " is not a folder");
    }
    List<Path> entries = new ArrayList<>(List.of(input));
    entries.addAll(classPath == null ? List.of() : ClassPath.split(classPath));
    int status = CommandLine.ExitCode.OK;
    try (ClassPath classes = new ClassPath(entries)) {
      List<MethodName> kernels = classes.kernels(input);
      if (kernels.isEmpty()) {
        throw new IOException("No method in " + input + " is marked @Kernel");
      }
      Map<String, Integer> overloads = new HashMap<>();
      for (MethodName kernel : kernels) {
        String name = folderName(kernel);
        int overload = overloads.merge(name, 1, Integer::sum);
        try {
          write(
              kernel,
              Translator.translate(options.source(kernel, classes), options.target()),
              output.resolve(overload == 1 ? name : name + '-' + overload));
        } catch (TranslationException refusal) {
          spec.commandLine().getErr().println(Merapi.message(refusal));
          status = CommandLine.ExitCode.SOFTWARE;
        }
      }
    }
    return status;
  }

  /** Names in a class file may hold what a path must not. */
  private static String folderName(MethodName kernel) {
    return (kernel.owner().replace('/', '.') + '.' + kernel.name())
        .replaceAll("[^\\p{L}\\p{N}._$]", "_");
  }

  private void write(MethodName kernel, Program program, Path folder) throws IOException {
    Files.createDirectories(folder);
    for (int index = 0; index < program.shaders().size(); index++) {
      int[] module = program.shaders().get(index).code().spirv();
      SpirvTools.validate(module);
      ByteBuffer bytes =
          ByteBuffer.allocate(module.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      bytes.asIntBuffer().put(module);
      Files.write(folder.resolve(Description.fileName(index)), bytes.array());
    }
    Files.writeString(folder.resolve("plan.txt"), program.plan().toString());
    Files.writeString(folder.resolve("kernel.json"), Description.json(kernel, program));
    spec.commandLine().getOut().println(folder + ": " + program.shaders().size() + " shaders");
  }
}
