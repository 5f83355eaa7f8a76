package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.diagnostics.Diagnostic;

/**
 * A diagnostic on its way to {@link dev.merapi.translator.frontend.Frontend}, which knows where the
 * translation stands.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final Diagnostic diagnostic;
  public final transient Object[] arguments;

  public Refusal(Diagnostic diagnostic, Object... arguments) {
    super(diagnostic.name());
    this.diagnostic = diagnostic;
    this.arguments = arguments;
  }
}
