package dev.merapi.internal.launch;

import dev.merapi.internal.capture.PendingWrites;
import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.capture.Reach.FieldAccess;
import dev.merapi.internal.capture.UntranslatedReach;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.queue.Completions;
import dev.merapi.internal.residency.Operands;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call that fails before {@code submit} returns, and so fails the users of its output. */
final class FailedSubmit implements Reach.Visitor {
  private final Failure failure;

  private FailedSubmit(Failure failure) {
    this.failure = failure;
  }

  /** Returns the failure of a call that threw. */
  static Failure failure(Invocation invocation, Throwable thrown) {
    KernelMethod kernel = invocation.method();
    try {
      kernel = kernel.subject(invocation.operands());
    } catch (RuntimeException unusableBody) {
      // That is then why the call failed.
    }
    return new Failure(thrown, kernel.owner());
  }

  /**
   * Spoils what the call may write, and returns its future.
   *
   * @param variant null if the kernel has not been translated
   */
  static CompletableFuture<?> future(
      Invocation invocation, @Nullable Variant variant, Failure failure) {
    if (variant == null) {
      UntranslatedReach.walk(invocation.operands(), new FailedSubmit(failure));
    } else {
      Reach.walk(variant, invocation.operands(), new FailedSubmit(failure));
    }
    return Completions.ofEndedCall(null, failure);
  }

  @Override
  public void array(Object array, Change change) {
    if (change.writes(array)) {
      DeviceArrays.spoil(array, failure);
      PendingWrites.spoil(Operands.root(array), null, failure);
    }
  }

  @Override
  public void field(@Nullable Object object, Field field, FieldAccess access) {
    if (access != FieldAccess.READ) {
      PendingWrites.spoil(PendingWrites.holder(object, field), field, failure);
    }
  }
}
