package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
  private final Map<Value, Level> values = new HashMap<>();
  private final Map<Instruction, Level> flows = new HashMap<>();
  private final Map<Label, Instruction> constructs = new HashMap<>();
  private boolean changed;

  /** The exits that leave the code being walked, and who takes each together. */
  private static final class Exits {
    final Map<Label, Level> breaks = new HashMap<>();
    final Map<Label, Level> continues = new HashMap<>();

    void add(Exits inner) {
      inner.breaks.forEach((label, level) -> breaks.merge(label, level, Level::or));
      inner.continues.forEach((label, level) -> continues.merge(label, level, Level::or));
    }

    Level level() {
      Level level = Level.GROUP;
      for (Level each : breaks.values()) {
        level = level.or(each);
      }
      for (Level each : continues.values()) {
        level = level.or(each);
      }
      return level;
    }
  }

  public Uniformity(Ops.Dispatch dispatch, int subgroupSize) {
    this.dispatch = dispatch;
    this.subgroupSize = subgroupSize;
    do {
      changed = false;
      walk(dispatch.body(), Level.GROUP, List.of(), new Exits());
    } while (changed);
  }

  Level of(Value value) {
    return values.getOrDefault(value, Level.GROUP);
  }

  public Level of(List<Value> all) {
    Level level = Level.GROUP;
    for (Value value : all) {
      level = level.or(of(value));
    }
    return level;
  }

  /** Who reaches an instruction together; for a loop, who goes round it equally often. */
  public Level flow(Instruction instruction) {
    return flows.getOrDefault(instruction, Level.GROUP);
  }

  private void walk(Region region, Level entry, List<Value> yielded, Exits exits) {
    Level flow = entry;
    for (Instruction instruction : region.instructions()) {
      raiseFlow(instruction, flow);
      if (instruction.opcode().isTerminator()) {
        exit(instruction, flow, yielded, exits);
      } else if (instruction.regions().isEmpty()) {
        raise(instruction.results(), result(instruction));
      } else {
        Exits inner = construct(instruction);
        flow = flow.or(inner.level());
        exits.add(inner);
      }
    }
  }

  private void exit(Instruction exit, Level flow, List<Value> yielded, Exits exits) {
    Instruction target = constructs.get(exit.label());
    if (exit.opcode() == Opcode.YIELD) {
      pass(exit.operands(), yielded, flow);
    } else if (exit.opcode() == Opcode.BREAK) {
      exits.breaks.merge(exit.label(), flow, Level::or);
      pass(exit.operands(), target == null ? List.of() : target.results(), flow);
    } else if (exit.opcode() == Opcode.CONTINUE && target != null) {
      exits.continues.merge(exit.label(), flow, Level::or);
      pass(exit.operands(), target.carried(), flow);
    }
  }

  /** Returns the exits that go beyond the construct. */
  private Exits construct(Instruction construct) {
    Exits exits = new Exits();
    if (construct.label() != null) {
      constructs.put(construct.label(), construct);
    }
    if (construct instanceof Ops.For loop) {
      Level controls = of(loop.operands().subList(0, 3));
      raiseFlow(loop, controls);
      raise(List.of(loop.counter()), controls);
      pass(loop.initial(), loop.carried(), Level.GROUP);
      pass(loop.carried(), loop.results(), flow(loop));
    } else if (construct.opcode() == Opcode.LOOP) {
      pass(construct.operands(), construct.carried(), Level.GROUP);
    }
    Level inside = construct instanceof Ops.If branch ? of(branch.condition()) : Level.GROUP;
    for (Region region : construct.regions()) {
      walk(region, flow(construct).or(inside), construct.results(), exits);
    }
    exits.continues.remove(construct.label());
    if (construct.opcode().isLoop()) {
      // Whoever leaves is missing from the later iterations.
      raiseFlow(construct, exits.level());
    }
    exits.breaks.remove(construct.label());
    return exits;
  }

  private Level result(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOCAL_ID ->
          ((Ops.Id) instruction).axis() > 0 && hasWholeRows() ? Level.SUBGROUP : Level.LANE;
      case LOCAL_INDEX, ATOMIC, NEW_ARRAY -> Level.LANE;
      case DIV, UNSIGNED_DIV, SHR, UNSIGNED_SHR ->
          dropsLane(instruction) ? Level.SUBGROUP : of(instruction.operands());
      case SUBGROUP -> across((Ops.Subgroup) instruction);
      case MATRIX ->
          ((Ops.Matrix) instruction).operation().action() == MatrixOperation.Action.GET
              ? Level.LANE
              : Level.GROUP;
      default -> of(instruction.operands());
    };
  }

  private Level across(Ops.Subgroup instruction) {
    return switch (instruction.operation().action()) {
      case ALL, ANY, BALLOT, FIRST, REDUCE -> Level.SUBGROUP;
      case SHUFFLE -> Level.SUBGROUP.or(of(instruction.lane()));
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

  private void pass(List<Value> from, List<Value> to, Level flow) {
    for (int i = 0; i < to.size(); i++) {
      raise(to.subList(i, i + 1), of(from.get(i)).or(flow));
    }
  }

  private void raise(List<Value> raised, Level level) {
    for (Value value : raised) {
      if (level.compareTo(of(value)) > 0) {
        values.put(value, level);
        changed = true;
      }
    }
  }

  private void raiseFlow(Instruction instruction, Level level) {
    if (level.compareTo(flow(instruction)) > 0) {
      flows.put(instruction, level);
      changed |= instruction.opcode().isLoop();
    }
  }
}
