package dev.merapi.translator.transform.grid;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the barriers that need to order only shared memory, which is faster. They come before any
 * write to global memory, and before a full barrier that keeps later writes behind earlier reads. A
 * loop gets such a barrier after it, unless the kernel has one.
 */
final class BarrierScopes {
  private final Set<Instruction> localBarriers = new HashSet<>();
  private final Set<Instruction> loops = new HashSet<>();

  private final Set<Value> local;

  BarrierScopes(Region kernel, Set<Value> local) {
    this.local = local;
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    List<Instruction> earlier = new ArrayList<>();
    for (Instruction instruction : kernel.instructions()) {

      List<Instruction> barriers = new ArrayList<>();
      for (Instruction inner : new Region(List.of(), List.of(instruction)).flatten()) {
        if (mayReachOthers(inner)) {
          return;
        } else if (inner instanceof Ops.Barrier barrier && isFull(barrier)) {
          barriers.add(barrier);
        }
      }
      if (instruction instanceof Ops.Barrier wait && isFull(wait)) {
        localBarriers.addAll(earlier);
        earlier.clear();
        loops.clear();
      } else if (instruction.opcode().isLoop()
          && !barriers.isEmpty()
          && !summaries.of(instruction).escapes()) {
        loops.add(instruction);
        localBarriers.addAll(barriers);
      }
      earlier.addAll(barriers);
    }
  }

  boolean isFull(Ops.Barrier barrier) {
    return barrier.isFull() && !localBarriers.contains(barrier);
  }

  boolean needsOneAfter(Instruction instruction) {
    return loops.contains(instruction);
  }

  /** Whether it may write global memory, or pass on what another group wrote there. */
  private boolean mayReachOthers(Instruction instruction) {
    return switch (instruction.opcode()) {
      case STORE, STORE_WIDE, STORE_WORDS, ATOMIC ->
          mayBeGlobal(((Ops.Access) instruction).array());
      case MATRIX ->
          ((Ops.Matrix) instruction).operation().action() == MatrixOperation.Action.STORE
              && mayBeGlobal(((Ops.Matrix) instruction).array());
      case FENCE, CALL -> true;
      default -> false;
    };
  }

  private boolean mayBeGlobal(Value array) {
    Value root = Aliases.root(array);
    return !local.contains(root) || root.definedBy(Ops.Allocate.class) == null;
  }
}
