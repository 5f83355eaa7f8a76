package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The base of the passes that turn memory into values. A subclass keeps each variable's current
 * value here, and constructs that assign it get a result, and loops a carried value, for it.
 */
public abstract class CarriedVariables extends Rewriter {
  /** A place in memory that has become a value. */
  public static final class Variable {
    public Value value;

    public Variable(Value value) {
      this.value = value;
    }
  }

  private final Map<Label, List<Variable>> byLabel = new NodeMap<>();
  private List<Variable> yielded = List.of();

  /** The variables from outside a construct that it may assign. */
  public abstract List<Variable> assignedIn(Instruction construct);

  @Override
  protected void rewrite(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    Label label = instruction.label();
    if (opcode == Opcode.YIELD) {
      builder.exit(opcode, null, withValues(instruction.operands(), yielded));
    } else if (opcode.isTerminator() && label != null) {
      List<Variable> variables = byLabel.getOrDefault(label, List.of());
      builder.exit(opcode, map(label), withValues(instruction.operands(), variables));
    } else if (instruction.regions().isEmpty()
        || (instruction instanceof Ops.If branch && map(branch.condition()).isConstant())) {
      copy(instruction);
    } else {
      extend(instruction, assignedIn(instruction));
    }
  }

  private List<Value> withValues(List<Value> originals, List<Variable> variables) {
    List<Value> values = map(originals);
    for (Variable variable : variables) {
      values.add(variable.value);
    }
    return values;
  }

  private void extend(Instruction construct, List<Variable> variables) {
    boolean loop = construct.opcode().isLoop();
    List<Value> before = withValues(List.of(), variables);
    List<Value> operands = withValues(construct.operands(), loop ? variables : List.of());
    Label label = construct.label();
    if (label != null) {
      byLabel.put(label, variables);
      label = relabel(label);
    }
    List<Variable> outside = yielded;
    List<Region> regions = new ArrayList<>();
    for (Region region : construct.regions()) {
      List<Value> parameters = Value.parametersLike(region.parameters());
      bind(region.parameters(), parameters);
      List<Value> entry = loop ? Value.parametersLike(before) : before;
      parameters.addAll(loop ? entry : List.of());
      assign(variables, entry);
      yielded = variables;
      builder.begin(parameters);
      visit(region.instructions());
      regions.add(builder.end());
    }
    yielded = outside;
    List<Type> types = new ArrayList<>(construct.resultTypes());
    int own = types.size();
    types.addAll(Value.types(before));
    builder.at(construct.position());
    List<Value> results =
        builder.construct(
            construct.opcode(), construct.attribute(), label, operands, types, regions);
    bind(construct.results(), results.subList(0, own));
    assign(variables, results.subList(own, results.size()));
  }

  private static void assign(List<Variable> variables, List<Value> values) {
    for (int i = 0; i < variables.size(); i++) {
      variables.get(i).value = values.get(i);
    }
  }
}
