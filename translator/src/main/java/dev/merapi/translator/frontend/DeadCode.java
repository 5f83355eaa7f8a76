package dev.merapi.translator.frontend;

/** Abandons the translation of what follows a jump or a throw, up to the end of its region. */
final class DeadCode extends RuntimeException {
  private static final long serialVersionUID = 1L;

  DeadCode() {
    super(null, null, false, false);
  }
}
