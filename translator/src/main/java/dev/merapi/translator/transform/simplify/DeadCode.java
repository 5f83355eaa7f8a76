package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.IrNode;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes what cannot be observed: instructions, results and carried values that nothing needs, and
 * stores to new arrays that nothing reads. Checks stay, and so do loops that may not end.
 */
public final class DeadCode extends Rewriter {
  private final ValueFlow flow;
  private final Set<IrNode> live;
  private final Deque<IrNode> pending = new ArrayDeque<>();

  /** The stores to each new array and the markers on each value, which matter only if it does. */
  private final Map<Value, List<Instruction>> attached = new NodeMap<>();

  private DeadCode(Function function) {
    flow = new ValueFlow(function.body());
    live = new NodeSet<>(function.body().size());
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.opcode() == Opcode.REDUCED
          || (instruction instanceof Ops.Store store
              && store.array().definedBy(Opcode.NEW_ARRAY) != null
              // A variant's parameters are values of its host, which may have made them.
              && !function.parameters().contains(store.array()))) {
        attached.computeIfAbsent(instruction.operand(0), key -> new ArrayList<>()).add(instruction);
      } else if (isObservable(instruction)) {
        mark(instruction);
      }
    }
    while (!pending.isEmpty()) {
      IrNode next = pending.pop();
      if (next instanceof Value value) {
        follow(value);
      } else {
        follow((Instruction) next);
      }
    }
  }

  /** The function without its dead code. Those that it calls are left as they are. */
  public static Function remove(Function function) {
    DeadCode pass = new DeadCode(function);
    return pass.findsAny(function) ? pass.runInPlace(function) : function;
  }

  private boolean findsAny(Function function) {
    for (Instruction instruction : function.body().flatten()) {
      if (!live.contains(instruction) && !instruction.opcode().isTerminator()) {
        return true;
      }
    }
    for (Value join : flow.joins()) {
      Instruction construct = join.definition();
      boolean counted = construct != null && resultSlots(construct) != construct.results();
      if (!counted
          && !live.contains(join)
          && (construct != null
              || Objects.requireNonNull(flow.owner(join)).carried().contains(join))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isObservable(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    return switch (opcode) {
      case RETURN, LOOP, NEW_OBJECT, DISPATCH -> true;
      case FOR -> !((Ops.For) instruction).alwaysEnds();
      default -> opcode.effect() == Opcode.Effect.WRITES || opcode.effect() == Opcode.Effect.FAULTS;
    };
  }

  private void mark(@Nullable IrNode needed) {
    IrNode node = needed instanceof Value value ? representative(value) : needed;
    if (node != null && live.add(node)) {
      pending.push(node);
    }
  }

  /** What a value lives and dies with: most do so with their instructions. */
  private static IrNode representative(Value value) {
    Instruction definition = value.definition();
    return definition != null && definition.regions().isEmpty() ? definition : value;
  }

  private void markAll(List<? extends IrNode> needed) {
    for (int i = 0; i < needed.size(); i++) {
      mark(needed.get(i));
    }
  }

  private void follow(Value value) {
    mark(flow.owner(value));
    markAll(flow.sources(value));
    markAll(attached.getOrDefault(value, List.of()));
  }

  private void follow(Instruction instruction) {
    // The construct around arithmetic is marked for the sake of whatever uses that.
    if (!instruction.opcode().isArithmetic()) {
      mark(flow.parent(instruction));
    }
    if (!instruction.regions().isEmpty()) {
      markAll(flow.exits(instruction));
    } else if (!attached.isEmpty()) {
      for (Value result : instruction.results()) {
        markAll(attached.getOrDefault(result, List.of()));
      }
    }
    if (flow.target(instruction) == null) {
      markAll(instruction.controls());
    }
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Instruction target = flow.target(instruction);
    if (target != null) {
      List<Value> slots =
          instruction.opcode() == Opcode.CONTINUE ? target.carried() : resultSlots(target);
      builder.exit(
          instruction.opcode(), instruction.label(), passed(kept(instruction.operands(), slots)));
    } else if (!instruction.regions().isEmpty() && live.contains(instruction)) {
      narrow(instruction);
    } else if (instruction.opcode().isTerminator() || live.contains(instruction)) {
      copy(instruction);
    }
  }

  /** The values whose liveness decides each result's: a counted loop gives what it carries. */
  private static List<Value> resultSlots(Instruction construct) {
    boolean counted = construct.opcode() == Opcode.FOR || construct.opcode() == Opcode.PARALLEL;
    return counted ? construct.carried() : construct.results();
  }

  private void narrow(Instruction construct) {
    List<Value> carried = construct.carried();
    List<Value> operands = map(construct.controls());
    operands.addAll(passed(kept(construct.initial(), carried)));
    List<Value> results = kept(construct.results(), resultSlots(construct));
    List<Region> regions = new ArrayList<>();
    for (Region region : construct.regions()) {
      if (regions.isEmpty() || construct.opcode() == Opcode.IF || !results.isEmpty()) {
        regions.add(narrow(region, carried));
      }
    }
    builder.at(construct.position());
    bind(
        results,
        builder.construct(
            construct.opcode(),
            construct.attribute(),
            construct.label(),
            operands,
            Value.types(results),
            regions));
  }

  /** A region's parameters are a counter, if any, then one or two sets of carried values. */
  private Region narrow(Region region, List<Value> carried) {
    List<Value> all = region.parameters();
    boolean combines = !carried.isEmpty() && !all.isEmpty() && !all.contains(carried.get(0));
    int counters = combines || all.isEmpty() ? 0 : all.size() - carried.size();
    List<Value> parameters = new ArrayList<>(all.subList(0, counters));
    for (int first = counters; first < all.size(); first += carried.size()) {
      parameters.addAll(kept(region.parametersFrom(first), carried));
    }
    begin(parameters);
    visit(region.instructions());
    return builder.end();
  }

  private List<Value> kept(List<Value> values, List<Value> slots) {
    List<Value> kept = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      if (live.contains(slots.get(i))) {
        kept.add(values.get(i));
      }
    }
    return kept;
  }

  /** A BREAK must give a value for each that its FOR carries, even if the result goes unused. */
  private List<Value> passed(List<Value> values) {
    List<Value> passed = new ArrayList<>();
    for (Value value : values) {
      passed.add(live.contains(representative(value)) ? map(value) : Value.zero(value.type()));
    }
    return passed;
  }
}
