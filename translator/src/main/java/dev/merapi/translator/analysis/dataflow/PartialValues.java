package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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

  private final ValueFlow flow;
  private final Map<Value, List<Value>> byData = new HashMap<>();
  private final Map<Value, List<Value>> byTest = new HashMap<>();
  private final Map<Instruction, List<Value>> jumps = new HashMap<>();
  private final Map<Value, Set<Value>> dependents = new HashMap<>();
  private final Set<Value> partial = new HashSet<>();
  private final Set<Value> mixed = new HashSet<>();

  /**
   * Follows some values through a body.
   *
   * @param seeds the carried parameters, or loads, that hold partial values
   */
  public PartialValues(Region body, List<Value> seeds) {
    flow = new ValueFlow(body);
    for (Value join : flow.joins()) {
      for (Value source : flow.sources(join)) {
        link(byData, source, List.of(join));
      }
    }
    for (Instruction instruction : body.flatten()) {
      List<Value> controls = instruction.controls();
      for (int i = 0; i < controls.size(); i++) {
        link(isTest(instruction, i) ? byTest : byData, controls.get(i), instruction.results());
      }
      if (instruction.opcode() == Opcode.BREAK) {
        linkJump(instruction);
      }
    }
    for (Value seed : seeds) {
      Set<Value> reached = reach(seed, true);
      dependents.put(seed, reached);
      for (Value value : reached) {
        if (!partial.add(value)) {
          mixed.add(value);
        }
      }
    }
  }

  /** The conditions that lead to a BREAK decide its target's results. */
  private void linkJump(Instruction exit) {
    Instruction target = flow.target(exit);
    for (Instruction around = flow.parent(exit);
        around != null && target != null && around != target;
        around = flow.parent(around)) {
      if (around instanceof Ops.If branch) {
        link(byTest, branch.condition(), target.results());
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

  private static void link(Map<Value, List<Value>> edges, Value from, List<Value> to) {
    if (!from.isConstant() && !to.isEmpty()) {
      edges.computeIfAbsent(from, key -> new ArrayList<>()).addAll(to);
    }
  }

  private Set<Value> reach(Value seed, boolean throughTests) {
    Set<Value> reached = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(seed));
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      if (reached.add(value)) {
        pending.addAll(byData.getOrDefault(value, List.of()));
        pending.addAll(throughTests ? byTest.getOrDefault(value, List.of()) : List.of());
      }
    }
    return reached;
  }

  public ValueFlow flow() {
    return flow;
  }

  /** The values computed from a seed, other than by comparing it. */
  public Set<Value> derivedFrom(Value seed) {
    return reach(seed, false);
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
    return dependents.getOrDefault(seed, Set.of()).contains(value);
  }

  /** Whether a value depends on any seed. */
  public boolean isPartial(Value value) {
    return partial.contains(value);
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
    return mixed.contains(value);
  }

  /** The {@code @Reduce} marker that a carried parameter goes to. */
  public Ops.@Nullable Reduced marker(Value parameter) {
    for (Value user : byData.getOrDefault(parameter, List.of())) {
      if (user.definition() instanceof Ops.Reduced marker) {
        return marker;
      }
    }
    return null;
  }

  /** How many results and joins take this value directly, other than by comparing it. */
  int dataUses(Value value) {
    return byData.getOrDefault(value, List.of()).size();
  }

  public static Value unmarked(Value value) {
    Ops.Reduced marker = value.definedBy(Ops.Reduced.class);
    return marker == null ? value : unmarked(marker.value());
  }

  public static @Nullable Choice choice(Value value) {
    Ops.Select select = value.definedBy(Ops.Select.class);
    if (select != null) {
      return new Choice(select.condition(), select.ifTrue(), select.ifFalse());
    }
    Ops.If branch = value.definedBy(Ops.If.class);
    if (branch == null || !Branches.yields(branch.then()) || !Branches.yields(branch.otherwise())) {
      return null;
    }
    return new Choice(
        branch.condition(),
        Branches.yielded(branch, true, value),
        Branches.yielded(branch, false, value));
  }
}
