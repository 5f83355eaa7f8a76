package dev.merapi.translator.frontend.state;

/** Abandons the translation of what follows a jump or a throw, up to the end of its region. */
public final class UnreachableCode extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnreachableCode() {
    super(null, null, false, false);
  }
}
