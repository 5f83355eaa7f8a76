package dev.merapi.internal.launch;

import dev.merapi.internal.engine.KernelFault;
import dev.merapi.internal.engine.Launch;
import dev.merapi.internal.engine.QueuedCall;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queued call, with its scalars and fields as they were when it was submitted. */
final class Submission implements QueuedCall {
  private final Variant variant;
  private final KernelMethod method;
  private final @Nullable Object[] operands;
  private final HostObjects objects;
  private final Reach reach;
  private @Nullable Execution execution;

  Submission(Variant variant, KernelMethod method, @Nullable Object[] operands) {
    this.variant = variant;
    this.method = method;
    this.operands = operands;
    this.objects = new HostObjects(variant.space());
    this.reach = new Reach(variant.effects(), operands, objects);
  }

  @Override
  public @Nullable Object[] reads() {
    return reach.reads();
  }

  @Override
  public @Nullable Object[] writes() {
    return reach.writes();
  }

  @Override
  public void run(Launch launch) {
    execution = new Execution(variant, objects, launch);
    execution.run(method, operands, execution);
  }

  @Override
  public @Nullable Object result() {
    return Objects.requireNonNull(execution).commit();
  }

  @Override
  public void ended() {
    if (execution != null) {
      execution.flushOutput();
    }
  }

  @Override
  public Throwable explain(KernelFault fault) {
    return Faults.exception(fault, variant.space());
  }
}
