package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A nest as data that DEFERRED instructions can hold, so that a variant is generated only once a
 * launch picks it.
 *
 * <p>The function is never run. It defines the host's values that the nest uses, as far back as
 * analyses look, then has the NEST, and returns all those values. A DEFERRED instruction takes them
 * in that order, and then the amount that its schedule leaves to the host.
 *
 * @param inputs those values in the code that defers
 * @param written which of them are arrays that the nest may write
 */
public record DeferredNest(Function function, List<Value> inputs, List<Integer> written) {
  /** How many operations back an analysis may look from a value of the host. */
  private static final int DEPTH = 3;

  /**
   * Describes a nest whose dispatches leave their results there, and announce footprints or not.
   */
  public static DeferredNest of(
      LoopNest nest, PartialResults results, boolean footprints, Position position) {
    List<Value> operands = LoopForms.plus(nest.extents(), results.mostGroups());
    operands.addAll(results.partials());
    operands.addAll(results.totals());
    List<Region> regions = new ArrayList<>(List.of(nest.body()));
    regions.addAll(nest.reduction().code());
    Instruction whole =
        Instruction.of(
            Opcode.NEST, footprints, null, operands, nest.reduction().types(), regions, position);

    Set<Value> found = new LinkedHashSet<>(new Region(List.of(), List.of(whole)).freeValues());
    Set<Value> defined = new LinkedHashSet<>();
    for (int depth = 0; depth < DEPTH; depth++) {
      for (Value value : List.copyOf(found)) {
        Instruction definition = value.definition();
        if (definition != null && isSeenThrough(definition.opcode()) && defined.add(value)) {
          found.addAll(definition.operands());
        }
      }
    }
    found.removeIf(Value::isConstant);
    List<Value> inputs = List.copyOf(found);
    Provenance provenance = new Provenance(inputs, nest.body());
    List<Integer> written = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      if (provenance.has(inputs.get(i), Provenance.Use.WRITTEN)) {
        written.add(i);
      }
    }
    return new DeferredNest(close(whole, inputs, defined), inputs, written);
  }

  /** Whether an analysis may reach the operands, as for the length of a new array or a row. */
  private static boolean isSeenThrough(Opcode opcode) {
    return opcode.isPure() || opcode == Opcode.NEW_ARRAY || opcode == Opcode.ROW;
  }

  private static Function close(Instruction nest, List<Value> inputs, Set<Value> defined) {
    Builder builder = new Builder();
    Rewriter copier = new Rewriter(builder);
    List<Value> opaque = new ArrayList<>(inputs);
    opaque.removeAll(defined);
    List<Value> parameters = Value.parametersLike(opaque);
    copier.bind(opaque, parameters);
    builder.begin(parameters);
    for (Value input : inputs) {
      define(input, defined, builder, copier);
    }
    copier.visit(nest);
    builder.exit(Opcode.RETURN, null, copier.map(inputs));
    return new Function("nest", Value.types(inputs), builder.end());
  }

  /** Copies a definition without folding it, which could make a value that is no input. */
  private static void define(Value value, Set<Value> pending, Builder builder, Rewriter copier) {
    Instruction source = value.definition();
    if (source != null && pending.remove(value)) {
      for (Value operand : source.operands()) {
        define(operand, pending, builder, copier);
      }
      Instruction copy =
          Instruction.of(
              source.opcode(),
              source.attribute(),
              null,
              copier.map(source.operands()),
              source.resultTypes(),
              List.of(),
              source.position());
      copier.bind(source.results(), builder.append(copy));
    }
  }

  /**
   * Stands for the nest's dispatches under a schedule, and gives the last one's number of groups.
   */
  public List<Value> defer(Builder host, Schedule schedule, Value amount) {
    Deferred variant =
        new Deferred(function, new Deferred.Terms(schedule.toString(), written, List.of()));
    return host.instruction(
        Opcode.DEFERRED, variant, LoopForms.plus(inputs, amount), List.of(Type.I32));
  }
}
