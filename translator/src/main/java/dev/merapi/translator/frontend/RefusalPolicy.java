package dev.merapi.translator.frontend;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.ThrowPath;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Traps;
import dev.merapi.translator.frontend.flow.ThrowingCode;
import dev.merapi.translator.frontend.heap.PlatformLibrary;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.Findings.LibraryCall;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.ir.attribute.Position;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Decides what becomes of code that cannot be translated: an error, a trap, or work for the host.
 */
final class RefusalPolicy implements Traps.Policy, WorkBudget.Watcher {
  /** What only matters if the code runs, unlike a limit, a missing class or a broken rule. */
  private static final Set<Diagnostic> TRAPPED =
      EnumSet.of(
          Diagnostic.UNSTRUCTURED,
          Diagnostic.RECURSION,
          Diagnostic.UNSUPPORTED_CALL,
          Diagnostic.INPUT_OUTPUT,
          Diagnostic.STRING,
          Diagnostic.LOCK,
          Diagnostic.RANDOM,
          Diagnostic.EXCEPTION,
          Diagnostic.REFERENCE_STORE,
          Diagnostic.UNBOUNDED_OBJECTS,
          Diagnostic.ARRAY_SIZE,
          Diagnostic.IDENTITY,
          Diagnostic.OPAQUE_LAMBDA,
          Diagnostic.UNSUPPORTED,
          Diagnostic.SERIAL_SORT,
          Diagnostic.STRICT_MATH);

  private final BytecodeMachine machine;
  private final Findings findings;
  private final LibraryCalls libraryCalls;
  private final Map<JavaMethod, int[]> throwsAfter = new HashMap<>();

  /** The size of the findings, had this translation learnt only what to leave to the host. */
  private int known;

  /** Whether a refusal is on its way out, through the regions around its own. */
  private boolean isAbandoned;

  RefusalPolicy(BytecodeMachine machine) {
    this.machine = machine;
    this.findings = machine.findings;
    this.libraryCalls = new LibraryCalls(findings);
    this.known = findings.size();
  }

  @Override
  public void enter(Activation callee) {
    if (!machine.isApart()) {
      libraryCalls.enter(callee);
    }
  }

  @Override
  public void roundSpent() {
    if (!machine.isApart()) {
      libraryCalls.charge(machine.state.activation, findings.size() == known);
    }
  }

  @Override
  public TranslationException admit(RuntimeException refusal) {
    if (machine.isApart()) {
      // The code may translate where it is inlined, with its caller's constants.
      if (refusal instanceof TranslationException located
          && located.diagnostic() == Diagnostic.RECURSION) {
        return located;
      }
      throw refusal;
    }
    TranslationException diagnostic =
        refusal instanceof Refusal raw ? locate(raw) : (TranslationException) refusal;
    Diagnostic reason = refusal instanceof Refusal raw ? raw.diagnostic : diagnostic.diagnostic();
    // What has been learnt meanwhile may be just what this code needs.
    isAbandoned |= findings.size() != known;
    if (!isAbandoned && (TRAPPED.contains(reason) || reason == Diagnostic.CLASS_UNKNOWN)) {
      leaveToHost(diagnostic);
      known = findings.size();
    }
    isAbandoned |= !TRAPPED.contains(reason);
    if (isAbandoned) {
      throw diagnostic;
    }
    libraryCalls.noteTrap(machine.state.activation, diagnostic);
    return diagnostic;
  }

  /**
   * If a method on the way here is bound to throw, notes for the next translation that the host
   * makes that exception or, if it does so already, the call in hand too.
   */
  private void leaveToHost(TranslationException diagnostic) {
    boolean hasMetUserCode = false;
    for (State frame = machine.state; frame != null; frame = frame.activation.callerState()) {
      JavaMethod method = frame.activation.method();
      hasMetUserCode |= !method.owner.isPlatform;
      // The host has no access to the JDK's private members, but can run a user's supplier for it.
      // The launch's own state has no code.
      if (!hasMetUserCode || frame.locals.length == 0) {
        continue;
      }
      int[] ends = throwsAfter.computeIfAbsent(method, this::throwsAfter);
      int end = ends[frame.index];
      if (end == ThrowingCode.RETURNS) {
        continue;
      }
      diagnostic.noteBeforeThrow();
      Findings.Site site = new Findings.Site(method, frame.index);
      if (!findings.throwsForHost.contains(site)) {
        for (int index = 0; index < ends.length; index++) {
          if (ends[index] == end) {
            findings.throwsForHost.add(new Findings.Site(method, index));
          }
        }
        return;
      } else if (method.code().at(frame.index) instanceof MethodInsnNode
          && findings.callsForHost.add(site)) {
        return;
      }
    }
  }

  private int[] throwsAfter(JavaMethod method) {
    machine.budget.spend((long) WorkBudget.INSTRUCTION * method.code().size());
    return ThrowingCode.throwsAfter(
        method.node(), method.code(), node -> ThrowPath.alwaysThrows(machine.classes, node));
  }

  /** Places a refusal. One from inside a standard library is reported at the user's call of it. */
  TranslationException locate(Refusal refusal) {
    findings.freezesUnchanged |= refusal.diagnostic == Diagnostic.UNBOUNDED_OBJECTS;
    TranslationException recursion =
        refusal.diagnostic == Diagnostic.TOO_COMPLEX || refusal.diagnostic == Diagnostic.TOO_DEEP
            ? machine.recursion.blame(refusal.diagnostic)
            : null;
    if (recursion != null) {
      return recursion;
    }
    LibraryCall call = LibraryCalls.around(machine.state.activation);
    Position position = call == null ? machine.builder.position() : call.site();
    TranslationException direct =
        new TranslationException(refusal.diagnostic, position, refusal.arguments);
    if (call == null) {
      return direct;
    }
    return switch (refusal.diagnostic) {
      case CLASS_UNKNOWN, STRING -> direct;
      // A trap that the translation went on past is the better clue.
      case TOO_COMPLEX, TOO_LARGE ->
          Objects.requireNonNullElse(libraryCalls.firstTrap(call), direct);
      default ->
          new TranslationException(
              PlatformLibrary.failureOf(call.method()), position, call.method());
    };
  }
}
