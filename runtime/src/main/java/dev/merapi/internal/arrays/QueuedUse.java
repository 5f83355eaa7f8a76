package dev.merapi.internal.arrays;

import dev.merapi.internal.failure.Failure;
import org.jspecify.annotations.Nullable;

/** A queued call, as the device arrays that it uses see it. */
public interface QueuedUse {
  /** Whether the call has ended, in whatever way. */
  boolean isSettled();

  /** Waits until it has. */
  void awaitSettled();

  /** What counts against those who use the output of the call, once it has settled. */
  @Nullable Failure unreportedFailure();

  /** Links the call to the last that used one of its device arrays, and the last that wrote it. */
  void followOnDevice(@Nullable QueuedUse user, @Nullable QueuedUse writer);

  /** Declares that the call uses the output of one that has failed. */
  void inherit(Failure earlier);
}
