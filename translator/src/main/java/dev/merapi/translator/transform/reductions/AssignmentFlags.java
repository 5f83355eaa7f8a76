package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies a body, and gives each version of some variables a companion: an int that is 1 if the
 * variable has been assigned on the way there. Inner loops carry it as a {@code @Reduce} variable.
 */
class AssignmentFlags extends Rewriter {
  private final ValueFlow flow;
  private final Set<Value> versions;
  private final Map<Value, Value> flags = new HashMap<>();

  AssignmentFlags(Builder builder, ValueFlow flow, Set<Value> versions) {
    super(builder);
    this.flow = flow;
    this.versions = versions;
  }

  /** The companion of a version that has been copied, or of a value that is assigned. */
  Value flag(Value value) {
    return flags.getOrDefault(value, Value.of(versions.contains(value) ? 0 : 1));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Instruction target = flow.target(instruction);
    if (target != null) {
      Label label = instruction.label();
      List<Value> operands = withFlags(instruction.operands(), flow.receivers(instruction), target);
      builder.exit(instruction.opcode(), label == null ? null : map(label), operands);
    } else if (!instruction.regions().isEmpty()) {
      extend(instruction);
    } else {
      copy(instruction);
      if (instruction.results().size() == 1 && versions.contains(instruction.result())) {
        flags.put(instruction.result(), follow(instruction));
      }
    }
  }

  private Value follow(Instruction step) {
    if (step instanceof Ops.Select select) {
      return builder.select(map(select.condition()), flag(select.ifTrue()), flag(select.ifFalse()));
    }
    Value flag = flag(step.operand(0));
    return step.opcode() == Opcode.REDUCED && !flag.isConstant()
        ? builder.emit(Opcode.REDUCED, step.attribute(), Type.I32, flag)
        : flag;
  }

  /** Whether one of a construct's joins gets a companion. A FOR's results are what it carries. */
  private boolean isFlagged(Instruction construct, List<Value> joins, int slot) {
    return versions.contains(
        (construct.opcode() == Opcode.FOR ? construct.carried() : joins).get(slot));
  }

  private List<Value> withFlags(List<Value> values, List<Value> joins, Instruction construct) {
    List<Value> extended = map(values);
    for (int i = 0; i < joins.size(); i++) {
      if (isFlagged(construct, joins, i)) {
        extended.add(flag(values.get(i)));
      }
    }
    return extended;
  }

  private List<Value> flagged(Instruction construct, List<Value> joins) {
    List<Value> flagged = new ArrayList<>();
    for (int i = 0; i < joins.size(); i++) {
      if (isFlagged(construct, joins, i)) {
        flagged.add(joins.get(i));
      }
    }
    return flagged;
  }

  private void extend(Instruction construct) {
    List<Value> carried = construct.carried();
    List<Value> operands = map(construct.controls());
    operands.addAll(withFlags(construct.initial(), carried, construct));
    Label label = construct.label() == null ? null : relabel(construct.label());
    List<Region> regions = new ArrayList<>();
    for (Region region : construct.regions()) {
      List<Value> parameters = Value.parametersLike(region.parameters());
      bind(region.parameters(), parameters);
      for (Value version : flagged(construct, carried)) {
        Value flag = Value.parameter(Type.I32);
        flags.put(version, flag);
        parameters.add(flag);
      }
      builder.begin(parameters);
      visit(region.instructions());
      regions.add(builder.end());
    }
    List<Value> flaggedResults = flagged(construct, construct.results());
    List<Type> types = new ArrayList<>(construct.resultTypes());
    int own = types.size();
    types.addAll(Collections.nCopies(flaggedResults.size(), Type.I32));
    builder.at(construct.position());
    List<Value> results =
        builder.construct(
            construct.opcode(), construct.attribute(), label, operands, types, regions);
    bind(construct.results(), results.subList(0, own));
    for (int i = 0; i < flaggedResults.size(); i++) {
      flags.put(flaggedResults.get(i), results.get(own + i));
    }
  }
}
