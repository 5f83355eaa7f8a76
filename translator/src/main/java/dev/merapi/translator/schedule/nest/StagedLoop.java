package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.UseCounts;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An innermost loop whose loads a group fetches once, for all the iterations of its tile.
 *
 * @param first the least value of the counter in any iteration, a value of the host, as is {@code
 *     end}
 * @param ragged whether the iterations of one tile may have different bounds
 * @param trips about how often the loops around it run it, as an f64 of the host
 * @param length about how many steps it has each time, as an i32 of the host
 */
public record StagedLoop(
    Ops.For loop,
    List<Load> loads,
    Value first,
    Value end,
    boolean ragged,
    Value trips,
    Value length) {
  /**
   * A load whose address depends on the loop's counter, and on at most one of columns and rows.
   *
   * @param slice the instructions that compute it, in order, ending with the load
   * @param place 0 if it depends on the column, 1 on the row, or -1
   * @param alongLoop whether consecutive steps of the loop read adjacent elements
   */
  public record Load(List<Instruction> slice, int place, boolean alongLoop) {
    public Instruction load() {
      return slice.get(slice.size() - 1);
    }

    public Type type() {
      return load().result().type();
    }
  }

  public Value counter() {
    return loop.counter();
  }

  /** Whether every iteration runs it from {@code first} to {@code end}. */
  public boolean isFixed() {
    return first.equals(loop.start()) && end.equals(loop.end());
  }

  /** The number of steps from {@code first} to {@code end}. */
  public Value span(Builder host) {
    return host.sub(end, first);
  }

  StagedLoop over(Value changedFirst, Value changedEnd) {
    return new StagedLoop(loop, loads, changedFirst, changedEnd, ragged, trips, length);
  }

  boolean stages(int place) {
    for (Load load : loads) {
      if (load.place == place) {
        return true;
      }
    }
    return false;
  }

  /** About how many instructions one iteration runs for a step, once its loads are staged. */
  public int stepWeight() {
    Set<Instruction> fetching = new HashSet<>();
    for (Load load : loads) {
      fetching.addAll(load.slice);
    }
    int weight = 0;
    for (Instruction instruction : loop.body().leading()) {
      boolean fuses = instruction.opcode() == Opcode.MUL && instruction.position().fastMath();
      weight += fuses || fetching.contains(instruction) ? 0 : Weight.of(instruction);
    }
    return weight;
  }

  /**
   * For each value that the loop carries, the ADD, MIN or MAX by which it takes in terms in any
   * order; or none at all, if the order matters to one of them.
   *
   * @param reduces whether the loop was a parallel one, whose order the source leaves open
   */
  List<Opcode> operators(boolean reduces) {
    Region body = loop.body();
    UseCounts uses = new UseCounts(body.instructions());
    List<Opcode> operators = new ArrayList<>();
    for (int i = 0; i < loop.results().size(); i++) {
      Value before = body.parameter(i + 1);
      Value after = body.terminator().operand(i);
      Instruction update = after.definition();
      Opcode operator = update == null ? null : operator(update, before, reduces);
      if (operator == null || uses.of(before) != 1 || uses.of(after) != 1) {
        return List.of();
      }
      operators.add(operator);
    }
    return operators;
  }

  private static @Nullable Opcode operator(Instruction update, Value total, boolean reduces) {
    int place = update.operands().indexOf(total);
    boolean reorders =
        place >= 0 && (reduces || !total.type().isFloating() || update.position().fastMath());
    return switch (update.opcode()) {
      case MIN, MAX -> place >= 0 ? update.opcode() : null;
      case ADD -> reorders ? Opcode.ADD : null;
      case SUB -> reorders && place == 0 ? Opcode.ADD : null;
      case FMA -> reorders && place == 2 ? Opcode.ADD : null;
      default -> null;
    };
  }
}
