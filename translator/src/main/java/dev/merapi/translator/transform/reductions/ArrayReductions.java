package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes each update of a {@code @Reduce} array in a parallel loop an ATOMIC with an unused result,
 * unless each iteration has elements of its own, and then drops every marker.
 *
 * <p>A loop may also just read such an array, or just overwrite it. Any other use is refused.
 */
public final class ArrayReductions extends Rewriter {
  private final Aliases aliases;
  private final Polynomial.Expander expander;
  private final Map<Instruction, ArrayUpdates.Update> updates = new HashMap<>();
  private final Map<Value, Value> decided = new HashMap<>();
  private boolean onDevice;
  private @Nullable ArrayExtremes extremes;

  private ArrayReductions(Function function) {
    aliases = new Aliases(function);
    expander = new Polynomial.Expander(function.body().definedValues());
  }

  public static Function apply(Function function) {
    // The copies of a nest that ArrayExtremes calls for still have its markers.
    return function.body().contains(Opcode.REDUCED)
        ? apply(new ArrayReductions(function).run(function))
        : function;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    ArrayUpdates.Update update = updates.get(instruction);
    if (extremes != null) {
      extremes.watch(instruction);
    }
    if (instruction instanceof Ops.Reduced marker) {
      bind(marker.result(), map(marker.value()));
    } else if (update != null && instruction.opcode() == Opcode.STORE) {
      atomic(update);
    } else if (update != null) {
      // From the identity, the update computes just what it contributes.
      Narrowing element = Narrowing.of(((Ops.Load) instruction).array().type().kind());
      Value old = instruction.result();
      bind(old, Accumulator.identity(update.operator(), old.type(), element));
    } else if (instruction.results().size() == 1 && decided.containsKey(instruction.result())) {
      bind(instruction.result(), decided.get(instruction.result()));
    } else if (!onDevice && instruction instanceof Ops.Parallel loop) {
      extremes = plan(new ParallelNest(loop, expander));
      bind(loop.results(), extremes.emit(() -> atomically(loop), () -> inOrder(loop)));
    } else if (!onDevice && instruction.isParallel()) {
      atomically(instruction);
    } else {
      copy(instruction);
    }
  }

  private List<Value> atomically(Instruction nest) {
    onDevice = true;
    copy(nest);
    onDevice = false;
    return map(nest.results());
  }

  private List<Value> inOrder(Ops.Parallel nest) {
    InOrder serial = new InOrder(builder);
    ParallelNest.inputs(nest).forEach(input -> serial.bind(input, map(input)));
    builder.at(nest.position());
    return serial.batches(nest.body(), map(nest.count()), map(nest.initial()));
  }

  /** Builds the checks for a nest, and notes which of its updates become atomic. */
  private ArrayExtremes plan(ParallelNest nest) {
    Map<Value, ArrayUpdates> reduced = new LinkedHashMap<>();
    for (List<NestAccess> accesses : nest.byArray().values()) {
      Ops.Reduced marker = null;
      for (NestAccess access : accesses) {
        marker = marker == null ? Aliases.marker(access.instruction.array()) : marker;
      }
      ArrayUpdates found = marker == null ? null : new ArrayUpdates(nest, accesses);
      if (marker != null && found != null && plan(found, marker.name())) {
        reduced.put(accesses.get(0).array, found);
      }
    }
    ReducedOverlaps.refuse(builder, this, nest, aliases, reduced);
    return new ArrayExtremes(builder, this, nest, reduced);
  }

  /** Gives whether the array is to be updated atomically. */
  private boolean plan(ArrayUpdates found, String name) {
    if (found.isOneWay() || found.isElementwise(found.areAllUpdates())) {
      return false;
    } else if (!found.areAllUpdates()) {
      throw found.refusal(name);
    }
    for (ArrayUpdates.Update update : found.updates()) {
      updates.put(update.load().instruction, update);
      updates.put(update.store().instruction, update);
      for (Updates.Guard guard : update.store().guards) {
        if (guard.condition().equals(update.test())) {
          decided.put(guard.condition(), Value.of(guard.holds()));
        }
      }
    }
    return true;
  }

  private void atomic(ArrayUpdates.Update update) {
    List<Value> operands = map(update.store().instruction.operands());
    Value value = operands.get(2);
    // A comparison lets no NaN through, where Math.max would.
    Value wanted = update.test() == null ? Value.TRUE : builder.eq(value, value);
    AtomicOperation operation = AtomicOperation.valueOf(update.operator().name());
    builder.when(
        wanted,
        () -> builder.instruction(Opcode.ATOMIC, operation, operands, List.of(value.type())));
  }
}
