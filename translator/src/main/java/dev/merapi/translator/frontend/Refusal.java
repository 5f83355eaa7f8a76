package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;

/** A diagnostic on its way to {@link Frontend}, which knows where the translation stands. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final Diagnostic diagnostic;
  final transient Object[] arguments;

  Refusal(Diagnostic diagnostic, Object... arguments) {
    super(diagnostic.name());
    this.diagnostic = diagnostic;
    this.arguments = arguments;
  }
}
