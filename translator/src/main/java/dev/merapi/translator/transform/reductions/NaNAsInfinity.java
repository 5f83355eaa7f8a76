package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Copies a loop's body so that each {@link FragileExtreme} takes NaN for its unbeatable infinity.
 */
final class NaNAsInfinity extends Rewriter {
  private final List<FragileExtreme> extremes;
  private final List<Set<Value>> compared = new ArrayList<>();
  private final List<Map<Value, Value>> replacements = new ArrayList<>();
  private final ValueFlow flow;

  /** The values that come into scope just before each instruction. */
  private final Map<Instruction, List<Value>> arrivals = new HashMap<>();

  private NaNAsInfinity(Builder builder, Region body, List<FragileExtreme> extremes) {
    super(builder);
    this.extremes = extremes;
    flow = new ValueFlow(body);
    Set<Value> outside = new LinkedHashSet<>();
    for (FragileExtreme extreme : extremes) {
      compared.add(extreme.compared());
      outside.addAll(extreme.compared());
      replacements.add(new HashMap<>());
    }
    outside.removeAll(body.definedValues());
    outside.addAll(body.parameters());
    noteArrivals(body, List.copyOf(outside));
  }

  static Region copy(Builder builder, Region body, List<FragileExtreme> extremes) {
    NaNAsInfinity copier = new NaNAsInfinity(builder, body, extremes);
    copier.relabel(Objects.requireNonNull(body.terminator().label()));
    return copier.rewriteRegion(body);
  }

  private void noteArrivals(Region region, List<Value> first) {
    List<Value> latest = first;
    for (Instruction instruction : region.instructions()) {
      arrivals.put(instruction, latest);
      latest = instruction.results();
      for (Region inner : instruction.regions()) {
        noteArrivals(inner, inner.parameters());
      }
    }
  }

  @Override
  protected void rewrite(Instruction instruction) {
    // A test and its assignment are recognised by sharing one value, so that is built up front.
    for (Value value : arrivals.getOrDefault(instruction, List.of())) {
      for (int i = 0; i < extremes.size(); i++) {
        if (compared.get(i).contains(value)) {
          Value copy = map(value);
          Value infinity = extremes.get(i).unbeatable(copy.type());
          replacements.get(i).put(value, builder.select(builder.eq(copy, copy), copy, infinity));
        }
      }
    }
    List<Value> operands = map(instruction.operands());
    boolean changed = false;
    for (int operand = 0; operand < operands.size(); operand++) {
      for (int i = 0; i < extremes.size(); i++) {
        Value replacement = replacements.get(i).get(instruction.operand(operand));
        if (replacement != null && extremes.get(i).receives(instruction, operand, flow)) {
          operands.set(operand, replacement);
          changed = true;
        }
      }
    }
    Label label = instruction.label();
    if (!changed) {
      copy(instruction);
    } else if (instruction.opcode().isTerminator()) {
      builder.exit(instruction.opcode(), label == null ? null : map(label), operands);
    } else {
      bind(
          instruction.results(),
          builder.instruction(
              instruction.opcode(), instruction.attribute(), operands, instruction.resultTypes()));
    }
  }
}
