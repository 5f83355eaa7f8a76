package dev.merapi.internal.launch;

import dev.merapi.GpuException;
import dev.merapi.internal.capture.CapturedMemory;
import dev.merapi.internal.capture.PendingWrites;
import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.queue.QueuedCall;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queued call, with its inputs as a launch in its place would find them. */
final class Submission implements QueuedCall, Reach.Visitor {
  private record DeviceUse(Object array, boolean writes, @Nullable DeviceUse next) {}

  private final Variant variant;
  private final KernelMethod method;
  private final @Nullable Object[] operands;
  private @Nullable DeviceUse deviceUses;

  /** Null for a call on scalars and device arrays alone, which should make little garbage. */
  private @Nullable CapturedMemory memory;

  private @Nullable QueuedLaunch queued;
  private @Nullable Execution execution;

  private Submission(Variant variant, KernelMethod method, @Nullable Object[] operands) {
    this.variant = variant;
    this.method = method;
    this.operands = operands;
  }

  /** Captures a call's inputs, and queues it. */
  static CompletableFuture<?> submit(Invocation invocation, Engine engine) {
    @Nullable Object[] operands = invocation.operands();
    boolean isAlone = PendingWrites.isEmpty();
    while (true) {
      Variant variant = VariantCache.find(invocation, operands, engine.target());
      Submission submission = new Submission(variant, invocation.method(), operands);
      Reach.walk(variant, operands, submission);
      // An earlier call may have stored an object of another class meanwhile.
      if (isAlone
          || submission.memory == null
          || variant == VariantCache.find(invocation, operands, engine.target())) {
        return submission.enqueue(engine);
      }
    }
  }

  private CompletableFuture<?> enqueue(Engine engine) {
    if (memory != null && (memory.hasStores() || variant.effects().choosesOutput())) {
      new Forecast(variant, memory, engine).run(method, operands);
    }
    boolean isCaptured = memory == null || memory.copyArrays(engine);
    CompletableFuture<?> future = engine.submit(this);
    try {
      if (!isCaptured) {
        Objects.requireNonNull(queued).awaitSettled();
      }
    } catch (GpuException interrupted) {
      future.completeExceptionally(interrupted);
    }
    return future;
  }

  private CapturedMemory memory() {
    if (memory == null) {
      memory = new CapturedMemory();
    }
    return memory;
  }

  @Override
  public void array(Object array, Change change) {
    if (array instanceof DeviceArray) {
      deviceUses = new DeviceUse(array, change.writes(array), deviceUses);
    } else {
      memory().addArray(array, change.writes(array));
    }
  }

  @Override
  public void field(@Nullable Object holder, Field field, FieldAccess access) {
    memory().addField(holder, field, access);
  }

  @Override
  public @Nullable Object reference(@Nullable Object holder, Field field) {
    return memory().addReference(holder, field);
  }

  @Override
  public void declare(QueuedLaunch place) {
    queued = place;
    for (DeviceUse use = deviceUses; use != null; use = use.next()) {
      place.use(use.array(), use.writes());
    }
    if (memory != null) {
      memory.declare(place);
    }
  }

  @Override
  public boolean hasCopies() {
    return memory != null && memory.hasArrays();
  }

  @Override
  public Class<?> kernelClass() {
    return method.subject(operands).owner();
  }

  @Override
  public void run(Launch launch) {
    @Nullable Object[] standIns = operands;
    if (memory != null) {
      memory.linkCopies();
      standIns = new Object[operands.length];
      for (int index = 0; index < operands.length; index++) {
        standIns[index] = memory.standIn(operands[index]);
      }
    }
    execution = new Execution(variant, new HostObjects(variant.space(), memory), launch);
    execution.run(method, standIns, execution);
  }

  @Override
  public void stopped() {
    if (memory != null) {
      memory.withdraw();
    }
  }

  @Override
  public @Nullable Object result() {
    Execution finished = Objects.requireNonNull(execution);
    finished.flushOutput();
    return finished.commit();
  }

  @Override
  public void ended(@Nullable Failure failure) {
    // The array knows of the failure itself. This makes a launch look before it writes anything.
    for (DeviceUse use = deviceUses; failure != null && use != null; use = use.next()) {
      if (use.writes()) {
        PendingWrites.spoil(Operands.root(use.array()), null, failure);
      }
    }
    if (memory != null) {
      memory.release(failure);
    }
    try {
      if (failure != null && execution != null) {
        execution.flushOutput();
      }
    } catch (RuntimeException | Error e) {
      // The stream is the user's. The call has its failure already, and the queue must go on.
    }
  }

  @Override
  public Throwable explain(KernelFault fault) {
    return ExceptionMaker.make(fault, variant, operands);
  }
}
