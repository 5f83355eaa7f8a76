package dev.merapi.internal.launch;

import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.internal.program.LaunchOracle;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.program.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A launch's kernel as it is written, before any pass, to be looked at and tried on the host. */
public final class DryRun {
  private final Invocation invocation;
  private final Engine engine;
  private final @Nullable Object[] operands;
  private final ClassSpace space;
  private final Function function;

  /** Reads a kernel, and refuses one that a launch on this engine would. */
  public DryRun(Invocation invocation, Engine engine) {
    this.invocation = invocation;
    this.engine = engine;
    this.operands = invocation.operands();
    this.space = VariantCache.find(invocation, operands, engine.target()).space();
    KernelMethod method = invocation.method();
    KernelSource source =
        new KernelSource(
            method.in(method.declaringClass(operands)),
            space,
            new LaunchOracle(operands, space),
            invocation.fastMath(),
            false,
            operands.length - invocation.arguments().length);
    this.function = Frontend.read(source, interpretable(engine.target())).function();
  }

  /** Takes away the instructions that only a device can run, so that Java code stands in. */
  private static Target interpretable(Target device) {
    Set<Feature> features = new HashSet<>(device.features());
    features.remove(Feature.INTEGER_DOT_PRODUCT);
    return new Target(
        features,
        device.groupSize(),
        device.sharedBytes(),
        device.pushBytes(),
        Subgroups.of(device.subgroups().size()));
  }

  /** Returns the kernel, with its parallel loops still loops. */
  public Function function() {
    return function;
  }

  /** Returns the class that the kernel means by an internal name. */
  public Class<?> classNamed(String internalName) {
    return space.get(internalName);
  }

  /**
   * Interprets a version of the kernel, and then forgets what it wrote to fields and plain arrays.
   *
   * @param watcher puts a host of its own before the real one
   * @return that host
   */
  public <H extends Host> H run(Function version, java.util.function.Function<Host, H> watcher) {
    Program program = new Program(version, List.of(), List.of(), Map.of(), null, false);
    Variant variant = new Variant(program, Target.BASELINE, invocation, List.of(), space);
    Launch launch = engine.begin();
    try {
      Execution execution = new Execution(variant, new HostObjects(space), launch);
      H host = watcher.apply(execution);
      execution.run(invocation.method(), operands, host);
      return host;
    } finally {
      launch.abort();
    }
  }
}
