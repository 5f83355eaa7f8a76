package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a loop's body gets from one partial value of a variable to the next: the operators that it
 * applies, and the other values that it assigns, through any conditions and inner loops.
 */
public final class Updates {
  /** A condition, and the outcome for which something happens. */
  public record Guard(Value condition, boolean holds) {
    public Guard negated() {
      return new Guard(condition, !holds);
    }
  }

  /**
   * The variable takes {@code value} in place of {@code old} when all the guards are met, and is
   * then {@code result} either way.
   */
  public record Assignment(Value value, Value old, List<Guard> guards, Value result) {}

  private final PartialValues partials;
  private final Value seed;
  private final boolean masksNarrow;
  private final Set<Value> derived;
  private final Set<Value> versions = new LinkedHashSet<>();
  private final Deque<Value> pending = new ArrayDeque<>();
  private final Set<Opcode> operators = EnumSet.noneOf(Opcode.class);
  private final List<Value> operands = new ArrayList<>();
  private final List<Assignment> assignments = new ArrayList<>();
  private @Nullable Narrowing narrowing;
  private boolean widensInteger;
  private boolean valid = true;

  private Updates(PartialValues partials, Value seed, Set<Value> derived, boolean masksNarrow) {
    this.masksNarrow = masksNarrow;
    this.partials = partials;
    this.seed = seed;
    this.derived = derived;
  }

  /** The updates that lead from the seed to {@code next}, or null if that takes anything else. */
  public static @Nullable Updates parse(PartialValues partials, Value seed, Value next) {
    Set<Value> derived = partials.derivedFrom(seed);
    Updates updates = parse(partials, seed, derived, next);
    if (updates != null) {
      return updates;
    }
    // After `bits &= 0`, an inner loop goes on from a constant.
    return derived.addAll(partials.derivedFromConstants())
        ? parse(partials, seed, derived, next)
        : null;
  }

  private static @Nullable Updates parse(
      PartialValues partials, Value seed, Set<Value> derived, Value next) {
    Updates updates = parse(partials, seed, derived, next, false);
    boolean mixed =
        updates != null && updates.operators.size() > 1 && updates.operators.contains(Opcode.AND);
    return mixed ? parse(partials, seed, derived, next, true) : updates;
  }

  private static @Nullable Updates parse(
      PartialValues partials, Value seed, Set<Value> derived, Value next, boolean masksNarrow) {
    Updates updates = new Updates(partials, seed, derived, masksNarrow);
    updates.follow(next);
    while (updates.valid && !updates.pending.isEmpty()) {
      updates.explain(updates.pending.pop());
    }
    return updates.valid && updates.isNarrowedSoundly(next) ? updates : null;
  }

  /** The values that the variable has on the way. */
  public Set<Value> versions() {
    return versions;
  }

  /** The operators applied; a subtraction counts as ADD, and a division or negation as MUL. */
  public Set<Opcode> operators() {
    return operators;
  }

  /** What the operators take besides the variable. */
  public List<Value> operands() {
    return operands;
  }

  public List<Assignment> assignments() {
    return assignments;
  }

  public @Nullable Narrowing narrowing() {
    return narrowing;
  }

  private void follow(Value version) {
    if (version.isConstant()) {
      assignments.add(new Assignment(version, seed, List.of(), version));
    } else if (!derived.contains(version)) {
      valid = false;
    } else if (versions.add(version)) {
      pending.push(version);
    }
  }

  private void explain(Value version) {
    PartialValues.Choice choice = PartialValues.choice(version);
    List<Value> sources = partials.flow().sources(version);
    Instruction definition = version.definition();
    if (version.equals(seed)) {
      return;
    } else if (choice != null) {
      explain(version, choice);
    } else if (!sources.isEmpty() || definition == null) {
      valid &= partials.decidingJump(definition) == null;
      sources.forEach(this::follow);
    } else if (isNarrowing(version)) {
      Narrowing found = Objects.requireNonNull(Narrowing.giving(version));
      valid &= narrowing == null || narrowing.isSameAs(found);
      narrowing = found;
      follow(Narrowing.source(version));
    } else {
      explain(definition);
    }
  }

  /** A mask counts as an AND reduction if it is the only operator, and otherwise as a cast. */
  private boolean isNarrowing(Value version) {
    return Narrowing.giving(version) != null
        && (masksNarrow || version.definedBy(Opcode.AND) == null);
  }

  private void explain(Instruction step) {
    switch (step.opcode()) {
      case REDUCED -> follow(((Ops.Reduced) step).value());
      case CONVERT -> {
        Type from = step.operand(0).type();
        Type to = step.result().type();
        // A float may pass through a double and an int through a long, but not the other way.
        valid &=
            seed.type() == Type.F32 ? to.isFloating() : seed.type() == Type.I32 && to.isInteger();
        widensInteger |= from.isInteger();
        follow(step.operand(0));
      }
      case ADD, MUL, MIN, MAX, AND, OR, XOR ->
          apply(step.opcode(), step, derived.contains(step.operand(0)) ? 0 : 1);
      case SUB -> apply(Opcode.ADD, step, 0);
      case NEG -> apply(Opcode.MUL, step, 0);
      case DIV -> {
        valid &= step.result().type().isFloating();
        apply(Opcode.MUL, step, 0);
      }
      case FMA -> apply(Opcode.ADD, step, 2);
      default -> valid = false;
    }
  }

  private void apply(Opcode operator, Instruction step, int accumulated) {
    operators.add(operator);
    for (int i = 0; i < step.operands().size(); i++) {
      if (i == accumulated) {
        follow(step.operand(i));
      } else {
        valid &= !partials.isPartial(step.operand(i));
        operands.add(step.operand(i));
      }
    }
  }

  private void explain(Value version, PartialValues.Choice choice) {
    for (Value old : List.of(choice.no(), choice.yes())) {
      List<Guard> guards = new ArrayList<>();
      List<Value> passed = new ArrayList<>();
      Value assigned = derived.contains(old) ? assigned(version, old, guards, passed) : null;
      if (assigned != null) {
        valid &= !partials.isPartial(assigned);
        assignments.add(new Assignment(assigned, old, guards, version));
        versions.addAll(passed);
        follow(old);
        return;
      }
    }
    valid &= !partials.isPartial(choice.condition());
    follow(choice.yes());
    follow(choice.no());
  }

  /** What nested choices give when they do not keep {@code old}, if that is some other value. */
  private @Nullable Value assigned(Value value, Value old, List<Guard> guards, List<Value> passed) {
    if (!derived.contains(value)) {
      return value;
    }
    PartialValues.Choice choice = PartialValues.choice(value);
    boolean shared = !passed.isEmpty() && partials.dataUses(value) > 1;
    if (choice == null || shared || !(choice.yes().equals(old) || choice.no().equals(old))) {
      return null;
    }
    boolean holds = choice.no().equals(old);
    addGuards(choice.condition(), holds, guards);
    passed.add(value);
    return assigned(holds ? choice.yes() : choice.no(), old, guards, passed);
  }

  /** Splits a condition into the parts that must all be met. */
  public static void addGuards(Value condition, boolean holds, List<Guard> guards) {
    Instruction negation = condition.definedBy(Opcode.NOT);
    Instruction both = condition.definedBy(holds ? Opcode.AND : Opcode.OR);
    PartialValues.Choice choice = PartialValues.choice(condition);
    Value failing = Value.of(!holds);
    if (negation != null) {
      addGuards(negation.operand(0), !holds, guards);
    } else if (both != null) {
      addGuards(both.operand(0), holds, guards);
      addGuards(both.operand(1), holds, guards);
    } else if (choice != null && (choice.yes().equals(failing) || choice.no().equals(failing))) {
      boolean first = choice.no().equals(failing);
      addGuards(choice.condition(), first, guards);
      addGuards(first ? choice.yes() : choice.no(), holds, guards);
    } else {
      guards.add(new Guard(condition, holds));
    }
  }

  /**
   * Dropping high bits commutes with wrapping arithmetic if every way ends with it, and with a
   * minimum or maximum only if it changes nothing.
   */
  private boolean isNarrowedSoundly(Value next) {
    boolean orders = operators.contains(Opcode.MIN) || operators.contains(Opcode.MAX);
    Narrowing kept = narrowing;
    if (kept == null) {
      return !(orders && widensInteger);
    }
    for (Value operand : operands) {
      if (orders && !kept.keeps(operand)) {
        return false;
      }
    }
    for (Assignment assignment : assignments) {
      if (!assignment.value.isConstant() || !kept.keeps(assignment.value)) {
        return false;
      }
    }
    return endsNarrowed(next, new HashSet<>());
  }

  private boolean endsNarrowed(Value marked, Set<Value> seen) {
    Value version = PartialValues.unmarked(marked);
    if (version.equals(seed)
        || version.isConstant()
        || isNarrowing(version)
        || !seen.add(version)) {
      return true;
    }
    PartialValues.Choice choice = PartialValues.choice(version);
    List<Value> sources =
        choice == null ? partials.flow().sources(version) : List.of(choice.yes(), choice.no());
    for (Value source : sources) {
      if (!endsNarrowed(source, seen)) {
        return false;
      }
    }
    return !sources.isEmpty();
  }
}
