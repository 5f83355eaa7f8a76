package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.type.Type;
import java.util.List;

/** Whether, and how, a team of invocations can share the parallel loops inside a nest. */
public final class InnerParallelism {
  private InnerParallelism() {}

  /** Whether the nest has inner parallel loops, and serial code that a team can run as one. */
  public static boolean fits(LoopNest nest) {
    return !shared(nest).isEmpty() && canRepeat(shared(nest), new EffectSummary.Cache());
  }

  private static boolean canRepeat(List<Instruction> instructions, EffectSummary.Cache summaries) {
    for (Instruction instruction : instructions) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.NEW_ARRAY
          || (instruction.regions().isEmpty()
              && opcode != Opcode.STORE
              && summaries.of(instruction).writes())) {
        return false;
      }
      for (Region region : instruction.regions()) {
        if (opcode != Opcode.PARALLEL && !canRepeat(region.instructions(), summaries)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Whether several teams can be in one group: all then reach the same barriers, and one that has
   * no iteration can run the serial code of another's without faulting or running on.
   */
  public static boolean canShareGroup(LoopNest nest) {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    for (Instruction instruction : shared(nest)) {
      EffectSummary summary = summaries.of(instruction);
      boolean synchronizes =
          instruction.opcode() == Opcode.PARALLEL || instruction.opcode() == Opcode.STORE;
      if (!synchronizes
          && (summary.writes()
              || summary.hasLoop()
              || (summary.mayFault() && !isRepeatableCheck(instruction, nest)))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a check is of the indices alone, so that a repeat fails only if the original does. */
  private static boolean isRepeatableCheck(Instruction check, LoopNest nest) {
    Taint dependence = new Taint(nest.body(), nest.body().parameters());
    return check.regions().isEmpty()
        && check.opcode() != Opcode.CALL
        && dependence.isBySeeds(check.operands());
  }

  /** The code up to the last parallel loop. One invocation runs the rest alone. */
  public static List<Instruction> shared(LoopNest nest) {
    List<Instruction> instructions = nest.body().leading();
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    int end = instructions.size();
    while (end > 0 && !summaries.of(instructions.get(end - 1)).has(Opcode.PARALLEL)) {
      end--;
    }
    return instructions.subList(0, end);
  }

  /** Where the body has its only parallel loop, if that and all before it can run twice; or -1. */
  public static int splittable(LoopNest nest) {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    List<Instruction> instructions = nest.body().leading();
    int found = -1;
    for (int i = 0; i < instructions.size(); i++) {
      Instruction instruction = instructions.get(i);
      EffectSummary summary = summaries.of(instruction);
      boolean isLoop = found < 0 && instruction.opcode() == Opcode.PARALLEL;
      if (found < 0
          ? summary.writes() || (summary.hasLoop() && !isLoop)
          : summary.has(Opcode.PARALLEL)) {
        return -1;
      }
      found = isLoop ? i : found;
    }
    if (found < 0 || nest.rank() > 2) {
      return -1;
    }
    Ops.Parallel loop = (Ops.Parallel) instructions.get(found);
    boolean fixed = !nest.body().definedValues().contains(loop.count());
    return fixed && !loop.results().isEmpty() && loop.counter().type() == Type.I32 ? found : -1;
  }
}
