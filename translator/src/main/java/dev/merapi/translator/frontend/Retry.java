package dev.merapi.translator.frontend;

/** Abandons a translation that has just added to its {@link Findings}, and cannot go on without. */
final class Retry extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Retry() {
    super(null, null, false, false);
  }
}
