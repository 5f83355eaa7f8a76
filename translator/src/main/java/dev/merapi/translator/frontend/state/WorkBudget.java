package dev.merapi.translator.frontend.state;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.ir.Interruption;
import org.jspecify.annotations.Nullable;

/**
 * Bounds all that the front end does for one kernel. Unlike the kernel's size, it counts work that
 * is thrown away too: further attempts at a loop, helpers that cannot be shared, and new starts.
 *
 * <p>A step is about one look at a variable, an object, a field or one choice of a reference.
 */
public final class WorkBudget {
  /** Is told of every {@link #ROUND} of steps, and may end the translation. */
  public interface Watcher {
    void roundSpent();
  }

  private static final long ROUND = 100_000;

  /** The steps that one bytecode instruction counts for. */
  public static final int INSTRUCTION = 8;

  /** One to three seconds of a processor. */
  private static final long MAX_STEPS = 60_000_000;

  private long steps;
  private long endOfRound = ROUND;
  private @Nullable Watcher watcher;

  /** Sets the watcher, in place of any earlier one. */
  public void reportTo(Watcher chosen) {
    watcher = chosen;
  }

  /** Counts steps. Once the budget is spent, every further call refuses the kernel too. */
  public void spend(long more) {
    Interruption.check();
    steps += more;
    if (isSpent()) {
      throw new Refusal(Diagnostic.TOO_COMPLEX);
    } else if (steps >= endOfRound && watcher != null) {
      endOfRound = steps + ROUND;
      watcher.roundSpent();
    }
  }

  public boolean isSpent() {
    return steps > MAX_STEPS;
  }
}
