package dev.merapi.translator.frontend;

import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.intrinsics.OtherLanguages;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.Findings.LibraryCall;
import dev.merapi.translator.frontend.state.Retry;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The user's calls of standard libraries that have traps inside. Going on past a trap may lead
 * through much of a library, so a call that grows too large is given up as a whole.
 */
final class LibraryCalls {
  /** The rounds of the budget that a library's own code may take in one call, after a trap. */
  private static final int MAX_ROUNDS = 30;

  private final Findings findings;
  private final Map<LibraryCall, TranslationException> firstTraps = new HashMap<>();
  private final Map<LibraryCall, Integer> rounds = new HashMap<>();

  LibraryCalls(Findings findings) {
    this.findings = findings;
  }

  /** The call that leads from the user's code to an activation, if that is a library's. */
  static @Nullable LibraryCall around(Activation inner) {
    LibraryCall call = null;
    Activation activation = inner;
    while (isLibrary(activation.method().owner) && activation.caller() != null) {
      call = new LibraryCall(Objects.requireNonNull(activation.site()), activation.method());
      activation = activation.caller();
    }
    return call;
  }

  private static boolean isLibrary(JavaClass type) {
    return type.isPlatform || OtherLanguages.isLibrary(type.name);
  }

  void noteTrap(Activation activation, TranslationException diagnostic) {
    LibraryCall call = around(activation);
    if (call != null) {
      firstTraps.putIfAbsent(call, diagnostic);
    }
  }

  @Nullable TranslationException firstTrap(LibraryCall call) {
    return firstTraps.get(call);
  }

  /** Refuses a call that has been given up. */
  void enter(Activation callee) {
    TranslationException refusal =
        findings.givenUp.isEmpty() ? null : findings.givenUp.get(around(callee));
    if (refusal != null) {
      throw refusal;
    }
  }

  /**
   * Counts a round of work done in an activation, and starts again if that is too much.
   *
   * @param isSettled whether nothing has been learnt that might remove the trap
   */
  void charge(Activation activation, boolean isSettled) {
    LibraryCall call = firstTraps.isEmpty() ? null : around(activation);
    TranslationException trap = firstTraps.get(call);
    if (call != null && trap != null && rounds.merge(call, 1, Integer::sum) > MAX_ROUNDS) {
      if (isSettled) {
        findings.givenUp.put(call, trap);
      }
      throw new Retry();
    }
  }
}
