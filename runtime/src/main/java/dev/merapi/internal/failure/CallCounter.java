package dev.merapi.internal.failure;

import java.util.concurrent.atomic.AtomicLong;

/** Numbers the submitted calls of all devices, so that a {@link Failure} knows which came first. */
public final class CallCounter {
  private static final AtomicLong SUBMITTED = new AtomicLong();

  private CallCounter() {}

  /** The number of a call that is being submitted, from 1. */
  public static long next() {
    return SUBMITTED.incrementAndGet();
  }

  /** How many calls have been submitted. */
  static long submitted() {
    return SUBMITTED.get();
  }
}
