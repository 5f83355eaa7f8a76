package dev.merapi.translator.program;

import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import org.jspecify.annotations.Nullable;

/**
 * A place at which a shader can give up.
 *
 * @param fault the exception to throw, if and only if the cause is {@link Cause#CHECK}
 */
public record FaultSite(Cause cause, @Nullable Fault fault, Position position) {
  /** Why a shader gave up. */
  public enum Cause {
    /** A check failed; the status block holds the arguments of its message. */
    CHECK,
    /** A loop saw the stop word. */
    STOPPED,
    /** The driver cut a loop short. Only a pipeline with {@code CAPS_LOOPS} reports it. */
    LOOP_CAP
  }
}
