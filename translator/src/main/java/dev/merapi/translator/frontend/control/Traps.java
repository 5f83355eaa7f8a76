package dev.merapi.translator.frontend.control;

import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The places where a path that cannot be translated ends. A trap is a check that always fails, and
 * that throws the diagnostic which the path would have been refused with.
 */
public final class Traps {
  /** Decides which refusals become traps. */
  public interface Policy {
    /**
     * Gives the diagnostic for the trap that takes the place of the code in hand, or throws the
     * refusal on.
     */
    TranslationException admit(RuntimeException refusal);

    /** Sees each call before it is inlined, and may refuse it. */
    default void enter(Activation callee) {}
  }

  private static final String EXCEPTION = "dev.merapi.KernelCompileException";

  private final Machine machine;
  private Policy policy =
      refusal -> {
        throw refusal;
      };
  private final IdentityHashMap<Fault, TranslationException> diagnostics = new IdentityHashMap<>();

  Traps(Machine machine) {
    this.machine = machine;
  }

  /** Sets the policy. Without one, every refusal stands. */
  public void follow(Policy chosen) {
    policy = chosen;
  }

  /** Shows the policy a call that is about to be inlined. */
  public void enter(Activation callee) {
    policy.enter(callee);
  }

  /** Ends the region at a depth of the builder with a trap, or throws the refusal on. */
  void set(RuntimeException refusal, int depth) {
    TranslationException diagnostic = policy.admit(refusal);
    while (machine.builder.depth() > depth) {
      machine.builder.end();
    }
    Fault fault = new Fault(EXCEPTION, diagnostic.getMessage(), "");
    diagnostics.put(fault, diagnostic);
    machine.builder.at(diagnostic.position());
    machine.builder.check(Value.FALSE, fault);
    machine.builder.exit(Opcode.UNREACHABLE, null, List.of());
  }

  /**
   * Drops the code that can only lead to a trap at the end of a region. A failed launch does not
   * promise its stores, and a counter beside a log call must not count as a race.
   */
  Region prune(Region region) {
    List<Instruction> code = region.leading();
    if (diagnostics.isEmpty()
        || code.isEmpty()
        || region.terminator().opcode() != Opcode.UNREACHABLE) {
      return region;
    }
    Instruction last = code.get(code.size() - 1);
    if (last.opcode() == Opcode.BLOCK && last.body().leading().size() == 1) {
      last = last.body().leading().get(0);
    }
    if (diagnosticOf(last) == null) {
      return region;
    }
    int kept = code.size() - 1;
    while (kept > 0 && !matters(code.get(kept - 1))) {
      kept--;
    }
    List<Instruction> pruned = new ArrayList<>(code.subList(0, kept));
    pruned.add(last);
    pruned.add(region.terminator());
    return new Region(region.parameters(), pruned);
  }

  /** Whether an instruction can jump or throw past what follows it, or holds parallel work. */
  private boolean matters(Instruction instruction) {
    List<Instruction> all = new Region(List.of(), List.of(instruction)).flatten();
    machine.budget.spend(all.size());
    Set<Label> inside = new HashSet<>();
    Set<Label> targets = new HashSet<>();
    for (Instruction inner : all) {
      if (isParallelWork(inner) || isThrow(inner)) {
        return true;
      } else if (inner.label() != null) {
        (inner.opcode().isTerminator() ? targets : inside).add(inner.label());
      }
    }
    return !inside.containsAll(targets);
  }

  private boolean isThrow(Instruction instruction) {
    return instruction.attribute() instanceof Fault fault
        && !diagnostics.containsKey(fault)
        && !fault.exception().equals(Fault.NULL_POINTER);
  }

  /** Whether an instruction is a parallel loop or a grid. */
  public static boolean isParallelWork(Instruction instruction) {
    return instruction.opcode() == Opcode.DISPATCH
        || instruction.opcode() == Opcode.LOOP && instruction.attribute() != LoopMark.SERIAL;
  }

  /** The diagnostics of the traps in a region, in order. */
  public List<TranslationException> in(Region region) {
    List<TranslationException> found = new ArrayList<>();
    for (Instruction instruction :
        diagnostics.isEmpty() ? List.<Instruction>of() : region.flatten()) {
      TranslationException diagnostic = diagnosticOf(instruction);
      if (diagnostic != null) {
        found.add(diagnostic);
      }
    }
    return found;
  }

  /**
   * Refuses code that no path gets through, if a trap is to blame. The last is on every path left.
   */
  public void refuseAny(Region deadEnd) {
    List<TranslationException> found = in(deadEnd);
    if (!found.isEmpty()) {
      throw found.get(found.size() - 1);
    }
  }

  private @Nullable TranslationException diagnosticOf(Instruction instruction) {
    return instruction.attribute() instanceof Fault fault ? diagnostics.get(fault) : null;
  }
}
