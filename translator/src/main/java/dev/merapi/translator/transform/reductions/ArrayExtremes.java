package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds out, before a nest runs, whether atomic minima and maxima will do for its comparisons with
 * the floating-point elements of {@code @Reduce} arrays. They will not where the order of updates
 * decides between 0.0 and -0.0, or where a negated test meets NaN.
 */
final class ArrayExtremes {
  private final ParallelNest nest;
  private final Set<Instruction> elementLoads = new HashSet<>();

  /** The instructions that compare an element with a candidate, and which of the two they keep. */
  private final Map<Instruction, Opcode> comparisons = new HashMap<>();

  private boolean spelledOut;
  private boolean negated;

  /** Analyses the updates that a nest is to make atomically. */
  ArrayExtremes(ParallelNest nest, Iterable<ArrayUpdates> reduced) {
    this.nest = nest;
    for (ArrayUpdates array : reduced) {
      for (ArrayUpdates.Update update : array.updates()) {
        Instruction load = update.load().instruction;
        elementLoads.add(load);
        if (load.result().type().isFloating()
            && !load.position().fastMath()
            && (update.operator() == Opcode.MIN || update.operator() == Opcode.MAX)) {
          note(update, array.partials());
        }
      }
    }
  }

  private void note(ArrayUpdates.Update update, PartialValues partials) {
    for (ExtremumTest contest : update.contests()) {
      spelledOut = true;
      negated |= contest.negated();
      comparisons.put(
          Objects.requireNonNull(contest.wins().condition().definition()), update.operator());
    }
    for (Value version : partials.derivedFrom(update.load().instruction.result())) {
      Instruction call = version.definedBy(update.operator());
      if (call != null) {
        comparisons.put(call, update.operator());
      }
    }
  }

  /** Builds whether the nest, which a rewriter is about to copy, must run in order. */
  Value needOrder(Builder host, Rewriter outer) {
    if (!spelledOut) {
      return Value.FALSE;
    }
    List<Value> compared = new ArrayList<>();
    comparisons.keySet().forEach(comparison -> compared.addAll(comparison.operands()));
    ReadOnlyRun run = new ReadOnlyRun(nest.loop.body(), compared, elementLoads::contains);
    // The test is built on the original's values, and then copied like any other code.
    Builder scratch = new Builder();
    Region test = scratch.yielding(List.of(), () -> List.of(run.isRightBefore(scratch)));
    Value right = outer.inline(test, List.of()).get(0);
    return host.ifElse(right, () -> List.of(search(host, outer, run)), () -> List.of(Value.TRUE))
        .get(0);
  }

  private Value search(Builder host, Rewriter outer, ReadOnlyRun run) {
    Value found = host.emit(Opcode.NEW_ARRAY, Allocation.ZEROED, Type.I32.array(), Value.of(1));
    Rewriter copier =
        run.new Copier(host) {
          @Override
          protected void rewrite(Instruction instruction) {
            Opcode operator = comparisons.get(instruction);
            if (operator != null) {
              Value odd =
                  isOdd(host, operator, map(instruction.operand(0)), map(instruction.operand(1)));
              host.when(odd, () -> host.store(found, Value.of(0), Value.of(1)));
            }
            super.rewrite(instruction);
          }
        };
    ParallelNest.inputs(nest.loop).forEach(input -> copier.bind(input, outer.map(input)));
    copier.visit(nest.loop);
    return host.eq(host.load(found, Value.of(0)), Value.of(1));
  }

  private Value isOdd(Builder device, Opcode operator, Value a, Value b) {
    Value kept = device.emit(operator, a, b);
    Value signed =
        device.or(SpecialValues.isNegativeZero(device, a), SpecialValues.isNegativeZero(device, b));
    Value zeros = device.and(signed, device.eq(kept, Value.zero(kept.type())));
    return negated ? device.or(zeros, SpecialValues.isNaN(device, kept)) : zeros;
  }
}
