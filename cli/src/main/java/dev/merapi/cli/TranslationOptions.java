package dev.merapi.cli;

import dev.merapi.Gpu;
import dev.merapi.GpuException;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.engine.Engines;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a kernel is translated for. */
final class TranslationOptions {
  enum Profile {
    BASELINE,
    MINIMAL,
    DEVICE
  }

  @Option(
      names = "--target",
      description =
          "baseline (most GPUs; the default), minimal (the least that Vulkan promises), or device (the default device here).")
  Profile profile = Profile.BASELINE;

  @Option(names = "--fast-math", description = "As if the kernel said fastMath = true.")
  boolean fastMath;

  @Option(names = "--unchecked", description = "As if the kernel said checked = false.")
  boolean unchecked;

  KernelSource source(MethodName entry, ClassSource classes) {
    return new KernelSource(entry, classes, ClassOracle.UNKNOWN, fastMath, unchecked, 0);
  }

  Target target() {
    Engine engine = engine();
    return engine != null
        ? engine.target()
        : profile == Profile.MINIMAL ? Target.MINIMAL : Target.BASELINE;
  }

  /** The device that is translated for, if the target is one. */
  @Nullable Engine engine() {
    if (profile != Profile.DEVICE) {
      return null;
    }
    String name = Gpu.device().name();
    return Engines.all().stream()
        .filter(engine -> engine.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new GpuException(name + " is not a Vulkan device"));
  }
}
