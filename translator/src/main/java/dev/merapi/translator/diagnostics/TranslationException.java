package dev.merapi.translator.diagnostics;

import dev.merapi.translator.ir.attribute.Position;

/** A kernel that cannot be translated. The message is complete, and meant for its author. */
public final class TranslationException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Diagnostic diagnostic;
  private final transient Position position;
  private final String problem;
  private boolean isBeforeThrow;

  /** Refuses the code at a position. The arguments fill the holes in the diagnostic's text. */
  public TranslationException(Diagnostic diagnostic, Position position, Object... arguments) {
    this.diagnostic = diagnostic;
    this.position = position.outsideKernelApi();
    this.problem = diagnostic.problem(arguments);
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  /** Whether the code would have thrown an exception of its own. */
  public boolean isBeforeThrow() {
    return isBeforeThrow;
  }

  public void noteBeforeThrow() {
    isBeforeThrow = true;
  }

  public Position position() {
    return position;
  }

  @Override
  public String getMessage() {
    return position.location() + ": " + description();
  }

  /** The message less its leading file and line: the problem, the calls, and the advice. */
  public String description() {
    StringBuilder text = new StringBuilder("[" + diagnostic.code() + "] " + problem);
    appendCalls(position, text);
    return text.append("\n  ").append(diagnostic.advice()).toString();
  }

  private static void appendCalls(Position frame, StringBuilder text) {
    Position caller = frame.caller();
    if (caller != null) {
      appendCalls(caller, text);
    }
    if (!frame.method().isEmpty()) {
      text.append(caller == null ? "\n  kernel " : "\n    calls ");
      text.append(frame.className().substring(frame.className().lastIndexOf('.') + 1));
      text.append('.').append(frame.method()).append(" (").append(frame.location()).append(')');
    }
  }
}
