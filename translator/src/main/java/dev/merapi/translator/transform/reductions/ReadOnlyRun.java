package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A run of a parallel loop's body that writes nothing outside it, and so can be repeated. It
 * computes what the loop itself does as long as it reads nothing that the loop has written.
 */
final class ReadOnlyRun {
  /** A read or write of an array from outside, within some serial loops. */
  private record Touch(Instruction instruction, Value array, List<Instruction> loops) {}

  private final Region body;
  private final ValueFlow flow;
  private final Set<Value> inside;
  private final Polynomial.Expander expander;
  private final Set<Instruction> dropped = new HashSet<>();
  private final Set<Value> needed = new HashSet<>();
  private final List<Touch> touches = new ArrayList<>();
  private final Predicate<Instruction> mayBeStale;
  private boolean possible = true;

  /**
   * Analyses a body.
   *
   * @param wanted the values that the run is for, besides the carried ones
   * @param mayBeStale picks the loads that are free to miss the loop's writes
   */
  ReadOnlyRun(Region body, List<Value> wanted, Predicate<Instruction> mayBeStale) {
    this.body = body;
    this.mayBeStale = mayBeStale;
    flow = new ValueFlow(body);
    inside = body.definedValues();
    expander = new Polynomial.Expander(inside);
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    Deque<Value> pending = new ArrayDeque<>(wanted);
    pending.addAll(body.terminator().operands());
    for (Instruction instruction : body.flatten()) {
      Opcode.Effect effect = instruction.opcode().effect();
      boolean writes = effect == Opcode.Effect.WRITES && summaries.of(instruction).writes();
      List<Value> arrays =
          effect == Opcode.Effect.READS || effect == Opcode.Effect.WRITES
              ? arrays(instruction)
              : new ArrayList<>();
      boolean local = arrays.removeIf(this::isLocal);
      if (writes && !local) {
        dropped.add(instruction);
      } else if (effect != Opcode.Effect.NONE
          && effect != Opcode.Effect.READS
          && effect != Opcode.Effect.EXITS) {
        possible &= !writes || arrays.isEmpty();
        pending.addAll(instruction.controls());
      }
      for (Value array : instruction.opcode() == Opcode.ROW ? List.<Value>of() : arrays) {
        touches.add(new Touch(instruction, array, serialLoopsAround(instruction)));
      }
    }
    follow(pending);
  }

  private void follow(Deque<Value> pending) {
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      Instruction step = value.definition();
      if (inside.contains(value) && needed.add(value)) {
        possible &= !dropped.contains(step);
        pending.addAll(
            step == null || !step.regions().isEmpty() ? flow.sources(value) : step.operands());
      }
    }
  }

  /** The arrays that an instruction is given, or those that they are rows or views of. */
  private List<Value> arrays(Instruction instruction) {
    List<Value> arrays = new ArrayList<>();
    for (Value operand : instruction.operands()) {
      if (operand.type().isArray()) {
        arrays.add(origin(operand));
      }
    }
    return arrays;
  }

  private Value origin(Value array) {
    Value root = Aliases.root(array);
    Ops.Row row = root.definedBy(Ops.Row.class);
    return row != null && inside.contains(root) ? origin(row.array()) : root;
  }

  private boolean isLocal(Value array) {
    return Aliases.isDeviceMade(array, inside);
  }

  private List<Instruction> serialLoopsAround(Instruction instruction) {
    List<Instruction> loops = new ArrayList<>();
    for (Instruction around = flow.parent(instruction);
        around != null;
        around = flow.parent(around)) {
      if (around.opcode().isLoop() && !around.isParallel()) {
        loops.add(around);
      }
    }
    return loops;
  }

  /** Whether the loop has no other effect than some stores, and so can be undone and run again. */
  boolean writesOnly(Set<Instruction> stores) {
    return possible && stores.containsAll(dropped);
  }

  /** Builds a host condition under which the run is right after the loop. */
  Value isRightAfter(Builder host) {
    return isRight(host, true);
  }

  /** Builds a host condition under which the run is right before the loop. */
  Value isRightBefore(Builder host) {
    return isRight(host, false);
  }

  private Value isRight(Builder host, boolean after) {
    Value right = Value.of(possible);
    for (int read = 0; read < touches.size(); read++) {
      Touch reader = touches.get(read);
      for (int write = 0; write < touches.size() && matters(reader.instruction); write++) {
        Touch writer = touches.get(write);
        if (dropped.contains(writer.instruction)
            && (after || write < read || mayComeRound(writer, reader))) {
          right = host.and(right, Aliases.disjoint(host, reader.array, writer.array, inside));
        }
      }
    }
    return right;
  }

  private boolean matters(Instruction read) {
    return !dropped.contains(read)
        && !mayBeStale.test(read)
        && (read.opcode() != Opcode.LOAD || needed.contains(read.result()));
  }

  /** Whether a serial loop may bring a read round to what a write after it has stored. */
  private boolean mayComeRound(Touch writer, Touch reader) {
    List<Instruction> common = new ArrayList<>(reader.loops);
    common.retainAll(writer.loops);
    if (common.size() != 1 || !(reader.instruction instanceof Ops.Load load)) {
      return !common.isEmpty();
    }
    Instruction loop = common.get(0);
    if (loop.opcode() != Opcode.FOR
        || !ParallelNest.isCounted(loop)
        || writer.instruction.opcode() != Opcode.STORE
        || !writer
            .instruction
            .operands()
            .subList(0, 2)
            .equals(reader.instruction.operands().subList(0, 2))) {
      return true;
    }
    // An update in place, which moves on with each trip.
    Polynomial index = expander.of(load.index());
    Set<Value> varying = loop.body().definedValues();
    return !index.coefficient(loop.counter()).is(1)
        || index.without(loop.counter()).mentions(varying)
        || varying.contains(load.array());
  }

  /** A rewriter that leaves out the writes. */
  class Copier extends Rewriter {
    Copier(Builder builder) {
      super(builder);
    }

    @Override
    protected void rewrite(Instruction instruction) {
      if (!dropped.contains(instruction)) {
        copy(instruction);
        return;
      }
      for (Value result : instruction.results()) {
        bind(result, Value.zero(result.type()));
      }
    }
  }

  /** The body without its writes. */
  Region body(Builder builder) {
    Copier copier = new Copier(builder);
    copier.relabel(Objects.requireNonNull(body.terminator().label()));
    return copier.rewriteRegion(body);
  }
}
