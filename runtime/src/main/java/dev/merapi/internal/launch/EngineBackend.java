package dev.merapi.internal.launch;

import dev.merapi.Device;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.reflect.Faults;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.ir.attribute.Quirk;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs kernels on a Vulkan device. */
public final class EngineBackend implements Backend {
  private final Engine engine;

  /** Makes the backend of a device, which need not be open yet. */
  public EngineBackend(Engine engine) {
    this.engine = engine;
  }

  /** Returns the device's engine. */
  public Engine engine() {
    return engine;
  }

  @Override
  public Subgroups subgroups() {
    return engine.target().subgroups();
  }

  @Override
  public String name() {
    return engine.name();
  }

  @Override
  public Device.Kind kind() {
    return engine.isSoftware() ? Device.Kind.SOFTWARE : Device.Kind.GPU;
  }

  @Override
  public boolean supportsDoubles() {
    return engine.target().has(Feature.FLOAT64);
  }

  @Override
  public boolean keepsSubnormals() {
    return !engine.quirks(Set.of(Quirk.KEEPS_SUBNORMALS)).isEmpty();
  }

  @Override
  public @Nullable Object run(Invocation invocation) {
    engine.open();
    engine.awaitCallsOfThisThread();
    DirectCall.awaitTurn(invocation, engine);
    @Nullable Object[] operands = invocation.operands();
    Variant variant = VariantCache.find(invocation, operands, engine.target());
    long start = Profiler.ON ? System.nanoTime() : 0;
    Launch launch = engine.begin();
    Execution execution = new Execution(variant, new HostObjects(variant.space()), launch);
    try {
      execution.runToEnd(invocation.method(), operands);
      return execution.commit();
    } catch (KernelFault fault) {
      throw Faults.rethrow(ExceptionMaker.make(fault, variant, operands));
    } finally {
      launch.abort();
      execution.flushOutput();
      if (Profiler.ON) {
        Profiler.launched(invocation.title(), start);
      }
    }
  }

  @Override
  public CompletableFuture<?> submit(Invocation invocation) {
    try {
      engine.open();
      return Submission.submit(invocation, engine);
    } catch (RuntimeException e) {
      return DirectCall.refuse(invocation, e);
    }
  }
}
