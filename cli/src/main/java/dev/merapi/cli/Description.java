package dev.merapi.cli;

import com.google.gson.GsonBuilder;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What another host needs to know to launch a program's shaders. docs/tool.md explains it. */
final class Description {
  private record Kernel(String kernel, Map<String, Integer> header, List<Module> shaders) {}

  private record Module(
      String file,
      String source,
      String entryPoint,
      List<String> groups,
      List<Object> groupSize,
      int parameterBytes,
      boolean spills,
      List<Parameter> arguments,
      List<String> features,
      Map<String, Integer> quirks,
      List<Site> faultSites) {}

  private record Parameter(
      String type,
      String value,
      @Nullable Integer offset,
      @Nullable Integer lengthOffset,
      @Nullable Integer specialisationConstant,
      boolean reads,
      boolean writes) {}

  private record Site(FaultSite.Cause cause, @Nullable String exception, String source) {}

  private static final int GROUP_COUNTS = 3;

  private final Program program;

  private Description(Program program) {
    this.program = program;
  }

  static String fileName(int shader) {
    return shader + ".spv";
  }

  static String json(MethodName kernel, Program program) {
    Map<String, Integer> header = new LinkedHashMap<>();
    header.put("statusAddress", Abi.STATUS_ADDRESS);
    header.put("baseGroup", Abi.BASE_GROUP);
    header.put("siteBase", Abi.SITE_BASE);
    List<Module> modules = new ArrayList<>();
    for (int index = 0; index < program.shaders().size(); index++) {
      modules.add(new Description(program).module(index));
    }
    return new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .create()
            .toJson(new Kernel(kernel.toString(), header, modules))
        + "\n";
  }

  private Module module(int index) {
    Shader shader = program.shaders().get(index);
    ShaderCode.Traits traits = shader.code().traits();
    Map<String, Integer> quirks = new LinkedHashMap<>();
    traits.quirks().forEach(quirk -> quirks.put(quirk.name(), quirk.ordinal()));
    List<String> operands = operands(index);
    List<Parameter> arguments = new ArrayList<>();
    for (Argument argument : shader.arguments()) {
      int position = arguments.size();
      arguments.add(
          new Parameter(
              argument.type().toString(),
              operands.get(GROUP_COUNTS + position),
              present(argument.offset()),
              present(argument.lengthOffset()),
              position < shader.sizeArguments()
                  ? Integer.valueOf(Abi.FIRST_SIZE_CONSTANT + position)
                  : null,
              argument.reads(),
              argument.writes()));
    }
    return new Module(
        fileName(index),
        LoopHistory.line(shader.signature().position()),
        Abi.ENTRY_POINT,
        operands.subList(0, GROUP_COUNTS),
        shader.signature().groupSize().stream().map(Description::size).toList(),
        shader.parameterBytes(),
        shader.spills(),
        arguments,
        traits.requirements().stream()
            .map(requirement -> requirement.feature().vulkanName())
            .toList(),
        quirks,
        traits.faultSites().stream().map(Description::site).toList());
  }

  /** The operands of a shader's launch: its numbers of groups, and then its arguments. */
  private List<String> operands(int shader) {
    int count = GROUP_COUNTS + program.shaders().get(shader).arguments().size();

    for (Ops.Launch launch : program.plan().body().flatten(Ops.Launch.class)) {
      if (launch.shader() == shader) {
        return launch.operands().stream()
            .limit(count)
            .map(value -> Formula.of(value, program.plan()))
            .toList();
      }
    }
    return Collections.nCopies(count, "never launched");
  }

  private static Object size(Size size) {
    return size.isConstant() ? size.factor() : "argument " + size.argument();
  }

  private static Site site(FaultSite site) {
    return new Site(
        site.cause(),
        site.fault() == null ? null : site.fault().exception(),
        LoopHistory.line(site.position()));
  }

  private static @Nullable Integer present(int offset) {
    return offset == Argument.ABSENT ? null : offset;
  }
}
