package dev.merapi.translator.frontend.state;

/** Abandons a translation that has just added to its {@link Findings}, and cannot go on without. */
public final class Retry extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Retry() {
    super(null, null, false, false);
  }
}
