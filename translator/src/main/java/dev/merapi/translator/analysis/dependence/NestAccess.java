package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A load, store or atomic update of an array that exists outside the nest of loops around it. */
public final class NestAccess {
  public final Ops.Access instruction;

  /** The array from outside the nest, less any marker: the accessed one, or the one of its rows. */
  public final Value array;

  /** The index in each dimension. */
  public final List<Value> indices;

  /** The loops around it, from the nest's outermost. */
  public final List<Instruction> loops;

  /** The conditions around it, within the nest. */
  public final List<Updates.Guard> guards;

  /** The constructs before it that may jump past it, and the loops around it that may end early. */
  final List<Instruction> jumps;

  private NestAccess(
      Ops.Access instruction,
      Value array,
      List<Value> indices,
      List<Instruction> loops,
      List<Updates.Guard> guards,
      List<Instruction> jumps) {
    this.instruction = instruction;
    this.array = array;
    this.indices = indices;
    this.loops = loops;
    this.guards = guards;
    this.jumps = jumps;
  }

  /** What a store writes. */
  public Value value() {
    return instruction.values().get(0);
  }

  public boolean isLoad() {
    return instruction.opcode() == Opcode.LOAD;
  }

  public boolean isStore() {
    return instruction.opcode() == Opcode.STORE;
  }

  /** Whether it happens in every iteration of the loops around it. */
  public boolean isCertain() {
    return guards.isEmpty() && jumps.isEmpty();
  }

  /** Its indices, the conditions around it, and the bounds of its loops. */
  public List<Value> controls() {
    List<Value> controls = new ArrayList<>(indices);
    for (Updates.Guard guard : guards) {
      controls.add(guard.condition());
    }
    for (Instruction loop : loops) {
      controls.addAll(loop.controls());
    }
    return controls;
  }

  /** Whether a loop around it is marked {@code disjoint}. */
  public boolean isVouchedFor() {
    for (Instruction around : loops) {
      if (around.attribute() == LoopMark.DISJOINT) {
        return true;
      }
    }
    return false;
  }

  /**
   * Those of a PARALLEL, in order.
   *
   * @param inside the values that the loop defines
   * @param throughRows whether a row taken before the loop also counts as part of its array
   */
  static List<NestAccess> within(Instruction nest, Set<Value> inside, boolean throughRows) {
    Collector collector = new Collector(inside, throughRows);
    collector.walk(nest.body(), List.of(nest), List.of(), List.of());
    return collector.accesses;
  }

  private static final class Collector {
    final EffectSummary.Cache summaries = new EffectSummary.Cache();
    final List<NestAccess> accesses = new ArrayList<>();
    final Set<Value> inside;
    final boolean throughRows;

    Collector(Set<Value> inside, boolean throughRows) {
      this.inside = inside;
      this.throughRows = throughRows;
    }

    void walk(
        Region region,
        List<Instruction> loops,
        List<Updates.Guard> guards,
        List<Instruction> earlier) {
      List<Instruction> jumps = earlier;
      for (Instruction instruction : region.instructions()) {
        switch (instruction.opcode()) {
          case LOAD, STORE, ATOMIC -> add((Ops.Access) instruction, loops, guards, jumps);
          case IF -> {
            Ops.If branch = (Ops.If) instruction;
            for (int side = 0; side < 2; side++) {
              List<Updates.Guard> more = new ArrayList<>(guards);
              Updates.addGuards(branch.condition(), side == 0, more);
              walk(branch.side(side == 0), loops, more, jumps);
            }
          }
          case BLOCK -> walk(instruction.body(), loops, guards, jumps);
          case LOOP, FOR, PARALLEL -> {
            boolean leaves =
                summaries.of(instruction).escapes()
                    || summaries.of(instruction.body()).leavesBy(Opcode.BREAK, instruction.label());
            walk(
                instruction.body(),
                with(loops, instruction),
                guards,
                leaves ? with(jumps, instruction) : jumps);
          }
          default -> {}
        }
        if (!instruction.regions().isEmpty() && summaries.of(instruction).escapes()) {
          jumps = with(jumps, instruction);
        }
      }
    }

    private static List<Instruction> with(List<Instruction> list, Instruction last) {
      List<Instruction> longer = new ArrayList<>(list);
      longer.add(last);
      return longer;
    }

    void add(
        Ops.Access access,
        List<Instruction> loops,
        List<Updates.Guard> guards,
        List<Instruction> jumps) {
      List<Value> indices = new ArrayList<>(List.of(access.index()));
      Value array = PartialValues.unmarked(access.array());
      for (Ops.Row row = array.definedBy(Ops.Row.class);
          row != null && (throughRows || inside.contains(array));
          row = array.definedBy(Ops.Row.class)) {
        indices.add(0, row.index());
        array = PartialValues.unmarked(row.array());
      }
      if (!inside.contains(array)) {
        accesses.add(new NestAccess(access, array, indices, loops, guards, jumps));
      }
    }
  }
}
