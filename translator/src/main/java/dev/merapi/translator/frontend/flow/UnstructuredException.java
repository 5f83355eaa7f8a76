package dev.merapi.translator.frontend.flow;

/** A method whose control flow cannot be given as statements. The caller knows how to report it. */
public final class UnstructuredException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What is wrong. */
  public enum Reason {
    /** A loop with two entries, or a subroutine. */
    UNSTRUCTURED,
    TOO_DEEP,
    /** {@code @Parallel} on a variable that counts no loop. */
    MISPLACED_MARK
  }

  private final Reason reason;
  private final int index;

  UnstructuredException(Reason reason, int index) {
    super(reason.name());
    this.reason = reason;
    this.index = index;
  }

  public Reason reason() {
    return reason;
  }

  /** The instruction at fault. */
  public int index() {
    return index;
  }
}
