package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Retry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the inlining of methods that call themselves, directly or not.
 *
 * <p>Recursion is first followed in the hope that constants or the classes of objects end it. If
 * they do not, the translation starts again. The method's tail calls are then a loop, and its other
 * calls are inlined once or twice, which serves reflections such as {@code -erf(-z)}. A deeper call
 * is refused, and so becomes a trap.
 */
public final class Recursion {
  /** How many calls of itself a method is followed through. */
  private static final int MAX_REENTRY = 16;

  /** A method that is active more often than this is blamed if the translation hits a limit. */
  private static final int USUAL_REENTRY = 2;

  /** The most bytecode instructions of a method that is inlined twice in itself, and not once. */
  private static final int SMALL = 200;

  private final BytecodeMachine machine;

  /** The first call of itself by the last method that went past {@link #USUAL_REENTRY}. */
  private @Nullable Activation suspect;

  Recursion(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** The code to inline for a method. */
  JavaMethod formOf(JavaMethod method) {
    return machine.findings.recursive.contains(method) ? method.withTailCallsAsLoop() : method;
  }

  /** Refuses a call that is too deep. Its activation has the {@link #formOf} the method. */
  void admit(JavaMethod method, Activation callee) {
    int active = 0;
    Activation firstRepeat = callee;
    Activation first = callee;
    for (Activation outer = callee.caller(); outer != null; outer = outer.caller()) {
      if (outer.method() == callee.method()) {
        active++;
        firstRepeat = first;
        first = outer;
      }
    }
    if (machine.findings.recursive.contains(method)) {
      if (active > (method.code().size() <= SMALL ? 2 : 1)) {
        throw refusalOf(firstRepeat);
      }
    } else if (active > MAX_REENTRY) {
      if (machine.isApart()) {
        // The caller's constants may end it.
        throw new Refusal(Diagnostic.RECURSION, method);
      }
      machine.findings.recursive.add(method);
      throw new Retry();
    } else if (active > USUAL_REENTRY) {
      suspect = firstRepeat;
    }
  }

  /**
   * Whether a call of a method would be a recursive one. That must be inlined, since what is known
   * at the call may end the recursion.
   */
  boolean isActive(JavaMethod method) {
    for (Activation outer = machine.state.activation; outer != null; outer = outer.caller()) {
      if (outer.method() == formOf(method)) {
        return true;
      }
    }
    return false;
  }

  /** The recursive methods that are active, which decide where the code in hand has traps. */
  List<String> depths() {
    List<String> active = new ArrayList<>();
    for (JavaMethod method : machine.findings.recursive) {
      for (Activation outer = machine.state.activation; outer != null; outer = outer.caller()) {
        if (outer.method() == formOf(method)) {
          active.add(method.owner.name + '.' + method.name + method.descriptor);
        }
      }
    }
    return active;
  }

  /**
   * The refusal of a recursion that has been followed so far, if there is one to blame a limit on.
   */
  public @Nullable TranslationException blame(Diagnostic limit) {
    if (suspect != null && limit == Diagnostic.TOO_DEEP) {
      machine.findings.recursive.add(suspect.method());
    }
    return suspect == null ? null : refusalOf(suspect);
  }

  private static TranslationException refusalOf(Activation repeat) {
    return new TranslationException(
        Diagnostic.RECURSION, Objects.requireNonNull(repeat.site()), repeat.method());
  }
}
