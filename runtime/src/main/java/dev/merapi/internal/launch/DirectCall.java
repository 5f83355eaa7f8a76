package dev.merapi.internal.launch;

import dev.merapi.GpuException;
import dev.merapi.internal.capture.PendingWrites;
import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.capture.UntranslatedReach;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.queue.Completions;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a call that runs on its caller's thread behind the queued calls that write what it uses: a
 * launch, or a {@code submit} to a device that has no queue.
 */
public final class DirectCall implements Reach.Visitor, PendingWrites.Dependent {
  private @Nullable QueuedLaunch writer;
  private @Nullable Failure inherited;

  private DirectCall() {}

  /**
   * Waits until a launch may start, and throws the unreported failure of a call whose output it
   * uses.
   *
   * @param engine the device that runs it, or null for the JVM
   */
  public static void awaitTurn(Invocation invocation, @Nullable Engine engine) {
    if (!PendingWrites.isEmpty()) {
      Failure failure = walk(invocation, engine).inherited;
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
    Variant variant = null;
    Failure failure;
    try {
      variant = variant(invocation, invocation.operands(), engine);
      failure = PendingWrites.isEmpty() ? null : walk(invocation, engine).inherited;
      if (failure == null) {
        return Completions.ofEndedCall(launch.get(), null);
      }
    } catch (Throwable e) {
      if (variant == null) {
        return refuse(invocation, e);
      }
      failure = FailedSubmit.failure(invocation, e);
    }
    return FailedSubmit.future(invocation, variant, failure);
  }

  /** Returns the future of a submitted call that has failed, and has no plan. */
  static CompletableFuture<?> refuse(Invocation invocation, Throwable cause) {
    // Its failure must not take the place of an earlier one that nobody knows of.
    DirectCall call = new DirectCall();
    try {
      UntranslatedReach.walk(invocation.operands(), call);
    } catch (GpuException interrupted) {
      // The thread stays interrupted, and the call fails all the same.
    }
    Failure failure =
        call.inherited != null ? call.inherited : FailedSubmit.failure(invocation, cause);
    return FailedSubmit.future(invocation, null, failure);
  }

  private static DirectCall walk(Invocation invocation, @Nullable Engine engine) {
    @Nullable Object[] operands = invocation.operands();
    while (true) {
      DirectCall call = new DirectCall();
      Variant variant = variant(invocation, operands, engine);
      if (variant == null) {
        // It may reach anything, through a collection or a static field.
        PendingWrites.writers().forEach(QueuedLaunch::awaitSettled);
        UntranslatedReach.walk(operands, call);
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
  }

  @Override
  public void field(@Nullable Object object, Field field, FieldAccess access) {
    await(PendingWrites.holder(object, field), field);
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
}
