package dev.merapi.internal.engine;

/**
 * Why a queued call failed, and so why the calls that use its output do.
 *
 * <p>It counts against every call submitted before the application could have known of it. Whether
 * a call fails therefore does not depend on how fast an earlier one did.
 */
final class Failure {
  final Throwable cause;

  private volatile long lastAffected = Long.MAX_VALUE;

  Failure(Throwable cause) {
    this.cause = cause;
  }

  /** Notes that the application knows, now that this many calls have been submitted. */
  void acknowledge(long submitted) {
    if (submitted < lastAffected) {
      lastAffected = submitted;
    }
  }

  boolean affects(long call) {
    return call <= lastAffected;
  }
}
