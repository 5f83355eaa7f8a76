package dev.merapi.translator.ir;

import java.util.function.Supplier;

/**
 * Ends a translation whose thread is interrupted. The thread stays interrupted.
 *
 * <p>Only {@link dev.merapi.translator.Translator} allows this, as its work is dropped whole. What
 * a program builds later shares state with the program's other parts, and so always runs to its
 * end.
 */
public final class Interruption extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final ThreadLocal<Boolean> ALLOWED = new ThreadLocal<>();

  private Interruption() {
    super("The translation was interrupted");
  }

  /** Runs work that {@link #check} may end. */
  public static <T> T allowedIn(Supplier<T> work) {
    ALLOWED.set(true);
    try {
      return work.get();
    } finally {
      ALLOWED.remove();
    }
  }

  /** Throws if the translation in hand should end. It is cheap enough for inner loops. */
  public static void check() {
    if (Thread.currentThread().isInterrupted() && ALLOWED.get() != null) {
      throw new Interruption();
    }
  }
}
