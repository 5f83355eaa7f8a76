package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the partial values of reductions go within a loop's body. */
public final class PartialValues {
  /** A SELECT, or a result of an IF. */
  public record Choice(Value condition, Value yes, Value no) {}

  private enum Count {
    NONE,
    SEVERAL
  }

  private final ValueFlow flow;
  private final Map<Instruction, List<Value>> jumps = new HashMap<>();

  /** The seed that each value depends on in any way, or else NONE or SEVERAL. */
  private final Dataflow<Value, Object> seeds = new Dataflow<>(Count.NONE, PartialValues::join);

  /** The same edges, less those through comparisons and conditions. */
  private final Dataflow<Value, Boolean> data = Dataflow.ordered(false);

  private final Map<Value, Set<Value>> dependents = new HashMap<>();

  /**
   * Follows some values through a body.
   *
   * @param partial the carried parameters, or loads, that hold partial values
   */
  public PartialValues(Region body, List<Value> partial) {
    flow = new ValueFlow(body);
    flow.addEdges(seeds);
    flow.addEdges(data);
    for (Instruction instruction : body.flatten()) {
      List<Value> controls = instruction.controls();
      for (int i = 0; i < controls.size(); i++) {
        link(controls.get(i), instruction.results(), isTest(instruction, i));
      }
      if (instruction.opcode() == Opcode.BREAK) {
        linkJump(instruction);
      }
    }
    for (Value seed : partial) {
      seeds.raise(seed, seed);
    }
  }

  private static Object join(Object a, Object b) {
    return a == Count.NONE ? b : b == Count.NONE || a == b ? a : Count.SEVERAL;
  }

  /** The conditions that lead to a BREAK decide its target's results. */
  private void linkJump(Instruction exit) {
    Instruction target = flow.target(exit);
    for (Instruction around = flow.parent(exit);
        around != null && target != null && around != target;
        around = flow.parent(around)) {
      if (around instanceof Ops.If branch) {
        link(branch.condition(), target.results(), true);
        jumps.computeIfAbsent(target, key -> new ArrayList<>()).add(branch.condition());
      }
    }
  }

  private static boolean isTest(Instruction instruction, int operand) {
    return switch (instruction.opcode()) {
      case SELECT -> operand == 0;
      case EQ, NE, LT, LE, UNSIGNED_LT -> true;
      default -> !instruction.regions().isEmpty();
    };
  }

  private void link(Value from, List<Value> to, boolean isTest) {
    for (Value user : from.isConstant() ? List.<Value>of() : to) {
      seeds.flow(from, user);
      if (!isTest) {
        data.flow(from, user);
      }
    }
  }

  public ValueFlow flow() {
    return flow;
  }

  /** The values computed from a seed, other than by comparing it. */
  public Set<Value> derivedFrom(Value seed) {
    return data.reach(seed);
  }

  /** The values computed from the {@code @Reduce} variables of inner loops that start constant. */
  Set<Value> derivedFromConstants() {
    Set<Value> derived = new HashSet<>();
    for (Value join : flow.joins()) {
      if (marker(join) != null && flow.sources(join).get(0).isConstant()) {
        derived.addAll(derivedFrom(join));
      }
    }
    return derived;
  }

  /** Whether a value depends on this seed in any way. */
  public boolean dependsOn(Value value, Value seed) {
    return dependsOnSeveral(value)
        ? dependents.computeIfAbsent(seed, seeds::reach).contains(value)
        : seeds.of(value) == seed;
  }

  /** Whether a value depends on any seed. */
  public boolean isPartial(Value value) {
    return seeds.of(value) != Count.NONE;
  }

  /** A partial value that decides whether a BREAK leaves this construct, if there is one. */
  public @Nullable Value decidingJump(@Nullable Instruction construct) {
    for (Value condition : jumps.getOrDefault(construct, List.of())) {
      if (isPartial(condition)) {
        return condition;
      }
    }
    return null;
  }

  public boolean dependsOnSeveral(Value value) {
    return seeds.of(value) == Count.SEVERAL;
  }

  /** The {@code @Reduce} marker that a carried parameter goes to. */
  public Ops.@Nullable Reduced marker(Value parameter) {
    for (Value user : data.successors(parameter)) {
      if (user.definition() instanceof Ops.Reduced marker) {
        return marker;
      }
    }
    return null;
  }

  /** How many results and joins take this value directly, other than by comparing it. */
  int dataUses(Value value) {
    return data.successors(value).size();
  }

  public static Value unmarked(Value value) {
    return value.definition() instanceof Ops.Reduced marker ? unmarked(marker.value()) : value;
  }

  public static @Nullable Choice choice(Value value) {
    if (value.definition() instanceof Ops.Select select) {
      return new Choice(select.condition(), select.ifTrue(), select.ifFalse());
    }
    return value.definition() instanceof Ops.If branch && branch.bothYield()
        ? new Choice(branch.condition(), branch.yielded(true, value), branch.yielded(false, value))
        : null;
  }
}
