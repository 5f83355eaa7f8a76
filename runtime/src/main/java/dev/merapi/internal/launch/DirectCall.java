package dev.merapi.internal.launch;

import dev.merapi.internal.capture.PendingWrites;
import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a call that runs on its caller's thread behind the queued calls that write what it uses: a
 * launch, or a {@code submit} to a device that has no queue.
 */
public final class DirectCall implements Reach.Visitor, PendingWrites.Dependent {
  private record Output(Object holder, @Nullable Field field) {}

  private final @Nullable List<Output> outputs;
  private @Nullable QueuedLaunch writer;
  private @Nullable Failure inherited;

  private DirectCall(@Nullable List<Output> outputs) {
    this.outputs = outputs;
  }

  /**
   * Waits until a launch may start, and throws the unreported failure of a call whose output it
   * uses.
   *
   * @param engine the device that runs it, or null for the JVM
   */
  public static void awaitTurn(Invocation invocation, @Nullable Engine engine) {
    if (!PendingWrites.isEmpty()) {
      Failure failure = walk(invocation, engine, false).inherited;
      if (failure != null) {
        throw failure.raise();
      }
    }
  }

  /**
   * Runs a submitted call at once. Its failure counts against later calls as a queued one's does.
   *
   * @param engine the device that runs it, or null for the JVM
   */
  public static CompletableFuture<?> submit(
      Invocation invocation, @Nullable Engine engine, Supplier<@Nullable Object> launch) {
    DirectCall call;
    try {
      call = walk(invocation, engine, true);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
    Failure failure = call.inherited;
    try {
      if (failure == null) {
        return CompletableFuture.completedFuture(launch.get());
      }
    } catch (Throwable e) {
      failure = new Failure(e, invocation.method().subject(invocation.operands()).owner());
    }
    call.spoilOutputs(failure);
    return failure.future();
  }

  private static DirectCall walk(Invocation invocation, @Nullable Engine engine, boolean mayFail) {
    @Nullable Object[] operands = invocation.operands();
    while (true) {
      DirectCall call = new DirectCall(mayFail ? new ArrayList<>() : null);
      Variant variant = variant(invocation, operands, engine);
      if (variant == null) {
        Reach.walkUntranslated(operands, call);
      } else {
        Reach.walk(variant, operands, call);
      }
      // An earlier call may have stored an object of another class meanwhile.
      if (variant == null || variant == variant(invocation, operands, engine)) {
        return call;
      }
    }
  }

  private static @Nullable Variant variant(
      Invocation invocation, @Nullable Object[] operands, @Nullable Engine engine) {
    return engine == null
        ? RaceCheck.translate(invocation, operands)
        : VariantCache.find(invocation, operands, engine.target());
  }

  @Override
  public void array(Object array, Change change) {
    if (array instanceof DeviceArray) {
      Failure failure = DeviceArrays.settle(array);
      if (failure != null) {
        inherit(failure);
      }
    } else {
      await(array, null);
    }
    if (outputs != null && change.writes(array)) {
      outputs.add(new Output(array, null));
    }
  }

  @Override
  public void field(@Nullable Object object, Field field, FieldAccess access) {
    Object holder = PendingWrites.holder(object, field);
    await(holder, field);
    if (outputs != null && access != FieldAccess.READ) {
      outputs.add(new Output(holder, field));
    }
  }

  private void await(Object holder, @Nullable Field field) {
    writer = null;
    PendingWrites.use(holder, field, null, this);
    if (writer != null) {
      writer.awaitSettled();
      // Had it failed, the place would now be spoiled.
      PendingWrites.use(holder, field, null, this);
    }
  }

  @Override
  public void follow(QueuedLaunch earlier) {
    writer = earlier;
  }

  @Override
  public void inherit(Failure failure) {
    if (inherited == null && !failure.isReported()) {
      inherited = failure;
    }
  }

  private void spoilOutputs(Failure failure) {
    for (Output output : Objects.requireNonNull(outputs)) {
      DeviceArrays.spoil(output.holder(), failure);
      PendingWrites.spoil(Operands.root(output.holder()), output.field(), failure);
    }
  }
}
