package dev.merapi.cli;

import dev.merapi.GpuException;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.engine.Engines;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.attribute.Quirk;
import java.io.PrintWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "devices",
    description = "Lists the Vulkan devices, with their limits, features and self-test results.")
final class DevicesCommand implements Runnable {
  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public void run() {
    List<Engine> engines = Engines.all();
    if (engines.isEmpty()) {
      throw new GpuException(Engines.whyNone());
    }
    PrintWriter out = spec.commandLine().getOut();
    for (int index = 0; index < engines.size(); index++) {
      Engine engine = engines.get(index);
      out.println(index + ": " + engine.name() + (engine.isSoftware() ? " (software)" : " (gpu)"));
      limits(engine.target(), out);
      out.println("  features");
      for (Feature feature : Feature.values()) {
        out.println(row(engine.target().has(feature), feature.vulkanName()));
      }
      out.println("  self-test, and workarounds in use");
      Set<Quirk> found = engine.quirks(EnumSet.allOf(Quirk.class));
      for (Quirk quirk : Quirk.values()) {
        out.println(row(found.contains(quirk), words(quirk)));
      }
    }
  }

  private static void limits(Target target, PrintWriter out) {
    Subgroups subgroups = target.subgroups();
    out.println("  limits");
    out.println("    invocations in a group: " + target.groupSize());
    out.println("    bytes of shared memory: " + target.sharedBytes());
    out.println("    bytes of push constants: " + target.pushBytes());
    out.println(
        "    subgroup size: "
            + subgroups.size()
            + " (from "
            + subgroups.smallest()
            + " to "
            + subgroups.largest()
            + ")");
    subgroups
        .matrixShapes()
        .forEach(
            shape ->
                out.printf(
                    "    cooperative matrix: %d x %d x %d of %s%n",
                    shape.m(), shape.n(), shape.k(), words(shape.input())));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String row(boolean present, String name) {
    return (present ? "    yes  " : "    no   ") + name;
  }
}
