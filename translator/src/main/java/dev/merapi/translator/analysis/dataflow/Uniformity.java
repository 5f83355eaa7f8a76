package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds which invocations of a dispatch agree on each value, and which reach each instruction
 * together.
 *
 * <p>Memory read at one address gives every invocation the same value, since anything else is a
 * race. A fault ends the whole launch, so it does not count as parting ways.
 */
public final class Uniformity {
  /** Who agrees, from the most to the fewest. */
  public enum Level {
    GROUP,
    SUBGROUP,
    LANE;

    public Level or(Level other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  private final Ops.Dispatch dispatch;
  private final int subgroupSize;
  private final ValueFlow flow;

  /** For a value, who agrees on it. For an instruction or a region, who enters it together. */
  private final Dataflow<Object, Level> levels = Dataflow.ordered(Level.GROUP);

  /** The instruction that follows each construct. */
  private final Map<Instruction, Instruction> successors = new NodeMap<>();

  public Uniformity(Ops.Dispatch dispatch, int subgroupSize) {
    this.dispatch = dispatch;
    this.subgroupSize = subgroupSize;
    flow = new ValueFlow(dispatch.body());
    flow.addEdges(levels);
    walk(dispatch.body());
  }

  public Level of(List<Value> all) {
    return levels.ofAll(all);
  }

  /** Who reaches an instruction together; for a loop, who goes round it equally often. */
  public Level flow(Instruction instruction) {
    return levels.of(instruction.opcode().isLoop() ? instruction.body() : instruction);
  }

  private void walk(Region region) {
    Object previous = region;
    for (int i = 0; i < region.instructions().size(); i++) {
      Instruction instruction = region.instructions().get(i);
      levels.flow(previous, instruction);
      previous = instruction;
      if (instruction.opcode().isTerminator()) {
        exit(instruction);
      } else if (instruction.regions().isEmpty()) {
        transfer(instruction);
      } else {
        successors.put(instruction, region.instructions().get(i + 1));
        construct(instruction);
      }
    }
  }

  private void construct(Instruction construct) {
    for (Region region : construct.regions()) {
      levels.flow(construct, region);
      levels.flowAll(construct.controls(), List.of(region));
      walk(region);
    }
    if (construct instanceof Ops.For loop) {
      levels.flowAll(loop.controls(), List.of(loop.counter()));
      levels.flowAll(List.of(loop.body()), loop.results());
    }
  }

  /**
   * Whoever jumps is missing from the code that it skips, and from later trips of the loops that it
   * leaves.
   */
  private void exit(Instruction exit) {
    levels.flowAll(List.of(exit), flow.receivers(exit));
    Instruction left = exit.label() == null ? null : flow.parent(exit);
    while (left != null) {
      boolean isTarget = left == flow.target(exit);
      if (left.opcode().isLoop() && !(isTarget && exit.opcode() == Opcode.CONTINUE)) {
        levels.flow(exit, left.body());
      }
      if (!isTarget) {
        levels.flow(exit, Objects.requireNonNull(successors.get(left)));
      }
      left = isTarget ? null : flow.parent(left);
    }
  }

  private void transfer(Instruction instruction) {
    Level fixed =
        switch (instruction.opcode()) {
          case LOCAL_ID ->
              ((Ops.Id) instruction).axis() > 0 && hasWholeRows() ? Level.SUBGROUP : Level.LANE;
          case LOCAL_INDEX, ATOMIC, NEW_ARRAY -> Level.LANE;
          case DIV, UNSIGNED_DIV, SHR, UNSIGNED_SHR ->
              dropsLane(instruction) ? Level.SUBGROUP : null;
          case SUBGROUP -> across((Ops.Subgroup) instruction);
          case MATRIX ->
              ((Ops.Matrix) instruction).operation().action() == MatrixOperation.Action.GET
                  ? Level.LANE
                  : Level.GROUP;
          default -> null;
        };
    if (fixed == null) {
      levels.flowAll(instruction.operands(), instruction.results());
    } else {
      levels.raiseAll(instruction.results(), fixed);
    }
  }

  private Level across(Ops.Subgroup step) {
    return switch (step.operation().action()) {
      case ALL, ANY, BALLOT, FIRST, REDUCE -> Level.SUBGROUP;
      case SHUFFLE -> {
        levels.flow(step.lane(), step.result());
        yield Level.SUBGROUP;
      }
      default -> Level.LANE;
    };
  }

  /** Whether it divides an invocation's number by a multiple of the subgroup size. */
  private boolean dropsLane(Instruction division) {
    Instruction id = division.operand(0).definition();
    Value divisor = division.operand(1);
    if (id == null || !divisor.isConstant() || subgroupSize == 0) {
      return false;
    }
    boolean shifts = division.opcode() == Opcode.SHR || division.opcode() == Opcode.UNSIGNED_SHR;
    long by = shifts ? 1L << (divisor.bits() & 31) : divisor.bits();
    return by % subgroupSize == 0
        && (id.opcode() == Opcode.LOCAL_INDEX
            || (id.opcode() == Opcode.LOCAL_ID && hasWholeRows()));
  }

  /** Whether no subgroup spans two rows of its group. A size chosen at launch is taken on trust. */
  private boolean hasWholeRows() {
    Value width = dispatch.groupSize().get(0);
    return subgroupSize > 0 && (!width.isConstant() || width.bits() % subgroupSize == 0);
  }
}
