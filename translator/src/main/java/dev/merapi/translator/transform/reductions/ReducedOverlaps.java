package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Builds the CHECKs that refuse, on the host, a launch in which a nest reaches a {@code @Reduce}
 * array under another name, unless it reduces it there by the same operator.
 */
final class ReducedOverlaps {
  private static final Fault TWO_OPERATORS =
      new Fault(
          Fault.OVERLAP.exception(),
          "@Reduce arrays or their rows overlap, and one loop updates them with different operators,"
              + " whose order would matter: give each an array of its own",
          "");

  private ReducedOverlaps() {}

  /**
   * Adds the checks for a nest that the rewriter is about to copy.
   *
   * @param reduced the arrays that it updates atomically
   */
  static void refuse(
      Builder host,
      Rewriter rewriter,
      ParallelNest nest,
      Aliases aliases,
      Map<Value, ArrayUpdates> reduced) {
    if (reduced.isEmpty()) {
      return;
    }
    // A single iteration keeps its order.
    long harmless = nest.loop.body().contains(Opcode.PARALLEL) ? 0 : 1;
    Value runs = host.lt(Value.of(harmless), rewriter.map(nest.loop.count()));
    Set<Value> others = usedArrays(nest);
    reduced.forEach(
        (array, updates) -> {
          others.remove(array);
          Value own = rewriter.map(array);
          Set<Opcode> operators = updates.operators();
          if (operators.size() > 1 && array.type().rank() > 1) {
            Value rows = host.wide(host.length(own));
            Value shared = host.emit(Opcode.SHARES_ROWS, null, Type.BOOL, own, Value.of(0), rows);
            host.check(host.not(host.and(shared, runs)), TWO_OPERATORS);
          }
          for (Value other : others) {
            ArrayUpdates rival = reduced.get(other);
            boolean commutes =
                rival != null && operators.size() == 1 && operators.equals(rival.operators());
            if (!commutes && aliases.mayShareElements(array, other)) {
              Value overlap = host.emit(Opcode.OVERLAP, own, rewriter.map(other));
              host.check(
                  host.not(host.and(overlap, runs)), rival == null ? Fault.OVERLAP : TWO_OPERATORS);
            }
          }
        });
  }

  /** The arrays from outside that a nest accesses, or may by a call, a choice or a slice. */
  private static Set<Value> usedArrays(ParallelNest nest) {
    Set<Value> arrays = new LinkedHashSet<>(nest.byArray().keySet());
    for (Instruction instruction : nest.loop.body().flatten()) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.SELECT || opcode == Opcode.SLICE || !opcode.isPure()) {
        for (Value operand : instruction.operands()) {
          Value array = PartialValues.unmarked(operand);
          if (array.type().isArray() && !array.isConstant() && !nest.inside.contains(array)) {
            arrays.add(array);
          }
        }
      }
    }
    return arrays;
  }
}
