package dev.merapi.translator.transform.loops;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves work that is the same on every iteration to just before the outermost loop or dispatch that
 * it can leave.
 *
 * <p>Pure instructions and reads of fields that the loop does not assign move from any depth, since
 * they are safe on any operands. Checks and loads move only from the very start of a LOOP, which
 * runs at least once: that is where {@code i < y.length} and {@code j < starts[i + 1]} are.
 */
public final class HoistInvariants extends Rewriter {
  private static final Fault BOUND_CHANGED =
      new Fault(
          Fault.OVERLAP.exception(),
          "a @Parallel loop changes an element that its own test reads: read the bound into a"
              + " variable first",
          "");

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Aliases aliases;

  /** The loops around the instruction in hand, outermost first. */
  private final List<Instruction> loops = new ArrayList<>();

  /** How many loops are around each value, once it has moved. */
  private final Map<Value, Integer> depths = new NodeMap<>();

  private final Map<Instruction, List<Instruction>> preludes = new NodeMap<>();
  private final Set<Instruction> moved = new NodeSet<>();

  /** Whether a parallel loop or a grid is around the instruction that is being copied. */
  private boolean onDevice;

  private HoistInvariants(Function function) {
    aliases = new Aliases(function);
    plan(function.body(), false);
  }

  public static Function apply(Function function) {
    HoistInvariants pass = new HoistInvariants(function);
    return pass.moved.isEmpty() ? function : pass.runInPlace(function);
  }

  private void plan(Region region, boolean alwaysRuns) {
    place(region.parameters(), loops.size());
    boolean atStart = alwaysRuns;
    for (Instruction instruction : region.instructions()) {
      int depth = Math.max(operandDepth(instruction), leastDepth(instruction, atStart));
      if (depth < loops.size()) {
        preludes.computeIfAbsent(loops.get(depth), key -> new ArrayList<>()).add(instruction);
        moved.add(instruction);
      } else {
        atStart &= instruction.opcode().isPure();
        planRegions(instruction);
      }
      place(instruction.results(), depth);
    }
  }

  private void planRegions(Instruction instruction) {
    boolean repeats = instruction.opcode().isLoop() || instruction.opcode() == Opcode.DISPATCH;
    if (repeats) {
      loops.add(instruction);
    }
    for (Region region : instruction.regions()) {
      plan(region, instruction.opcode() == Opcode.LOOP);
    }
    if (repeats) {
      loops.remove(loops.size() - 1);
    }
  }

  private void place(List<Value> values, int depth) {
    for (Value value : values) {
      depths.put(value, depth);
    }
  }

  private int operandDepth(Instruction instruction) {
    int depth = 0;
    for (Value operand : instruction.operands()) {
      depth = Math.max(depth, depths.getOrDefault(operand, 0));
    }
    return depth;
  }

  /** The fewest loops that must stay around an instruction, whatever its operands. */
  private int leastDepth(Instruction instruction, boolean atStart) {
    int all = loops.size();
    return switch (instruction.opcode()) {
      case GET_FIELD, GET_STATIC ->
          innermost(loop -> summaries.of(loop).writesField(((Ops.Field) instruction).member()));
      case GROUP_ID, LOCAL_ID, LOCAL_INDEX, SPECIALIZED ->
          innermost(loop -> loop.opcode() == Opcode.DISPATCH);
      case GATHER -> 0;

      case CHECK, CHECK_INDEX -> atStart ? all - 1 : all;
      case LOAD, ROW -> atStart && isUnchanged(((Ops.Access) instruction).array()) ? all - 1 : all;
      default ->
          instruction.opcode().isPure() && instruction.opcode().place() != Opcode.Place.DEVICE
              ? 0
              : all;
    };
  }

  private int innermost(Predicate<Instruction> holds) {
    int depth = loops.size();
    while (depth > 0 && !holds.test(loops.get(depth - 1))) {
      depth--;
    }
    return depth;
  }

  /** A parallel loop must not change what its test reads, which {@link #recheck} looks into. */
  private boolean isUnchanged(Value array) {
    Instruction loop = loops.get(loops.size() - 1);
    return loop.attribute() != LoopMark.SERIAL || !summaries.of(loop).mayWrite(array, aliases);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (moved.contains(instruction)) {
      return;
    }
    for (Instruction invariant : preludes.getOrDefault(instruction, List.of())) {
      builder.at(invariant.position());
      copy(invariant);
    }
    builder.at(instruction.position());
    boolean wasOnDevice = onDevice;
    onDevice |= instruction.isParallel();
    copy(instruction);
    onDevice = wasOnDevice;
    for (Instruction invariant : preludes.getOrDefault(instruction, List.of())) {
      if (invariant.opcode() == Opcode.LOAD && !builder.isTerminated()) {
        recheck(invariant, instruction);
      }
    }
  }

  /** Builds a check that a loop has left an element as it was, if it wrote to that array. */
  private void recheck(Instruction load, Instruction loop) {
    Value array = load.operand(0);
    if (!summaries.of(loop).mayWrite(array, aliases)) {
      return;
    }
    Set<Value> inside = new NodeSet<>();
    inside.addAll(loop.body().definedValues());
    for (Instruction instruction : moved) {
      instruction.results().forEach(inside::remove);
    }
    builder.at(load.position());
    Value written = Value.FALSE;
    for (Value other : summaries.of(loop).writtenArrays()) {
      Value origin = Aliases.origin(Aliases.root(other), inside);
      if (origin.equals(Aliases.root(array))) {
        written = Value.TRUE;
      } else if (!onDevice && !inside.contains(origin) && aliases.mayOverlap(other, array)) {
        written = builder.or(written, builder.emit(Opcode.OVERLAP, map(array), map(origin)));
      }
    }
    builder.ifElse(
        written,
        () -> {
          Value before = map(load.result());
          Value after =
              builder
                  .instruction(
                      Opcode.LOAD, load.attribute(), map(load.operands()), load.resultTypes())
                  .get(0);
          Value isNaN = builder.not(builder.eq(before, before));
          builder.check(builder.or(builder.eq(before, after), isNaN), BOUND_CHANGED);
          return List.of();
        },
        List::of);
  }
}
