package dev.merapi.translator.outline;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.program.Size;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Turns a DISPATCH's region into a function over the host values that it uses.
 *
 * <p>The first parameters are the sizes that are not constant: those of the group, and the
 * capacities of local and shared arrays. A SHARED_ARRAY gets its own as a second operand here.
 * Questions about a host reference are answered on the host, so an array of which only the length
 * is wanted does not go to the device.
 */
final class Capture extends Rewriter {
  private final Ops.Dispatch dispatch;
  private final Rewriter host;
  private final Builder plan;
  private final Set<Value> local;
  private final Set<Instruction> answeredByHost = new NodeSet<>();

  /** From values of the plan to parameters. */
  private final Map<Value, Value> captured = new LinkedHashMap<>();

  private final List<Value> parameters = new ArrayList<>();
  private final Map<Instruction, Value> capacities = new NodeMap<>();
  private final List<Size> groupSize = new ArrayList<>();
  private final BitSet constantArguments = new BitSet();
  private final int sizeArguments;

  /** Adds to {@code plan} what is computed for the launch; {@code host} is rewriting into it. */
  Capture(Ops.Dispatch dispatch, Rewriter host, Builder plan) {
    this.dispatch = dispatch;
    this.host = host;
    this.plan = plan;
    local = dispatch.body().definedValues();
    for (Value size : host.map(dispatch.groupSize())) {
      groupSize.add(size.isConstant() ? Size.of(size.bits()) : sizeArgument(size));
    }
    for (Instruction instruction : dispatch.body().flatten()) {
      prepare(instruction);
    }
    sizeArguments = parameters.size();
  }

  private Size sizeArgument(Value size) {
    Value parameter = capture(size);
    return new Size(1, parameters.indexOf(parameter));
  }

  private void prepare(Instruction instruction) {
    switch (instruction.opcode()) {
      case LENGTH, IS_NULL, SAME -> {
        if (Collections.disjoint(local, instruction.operands())) {
          host.visit(instruction);
          local.remove(instruction.result());
          answeredByHost.add(instruction);
        }
      }
      case NEW_ARRAY -> {
        for (Value capacity : instruction.operandsFrom(1)) {
          capture(host.map(capacity));
        }
      }
      case SHARED_ARRAY -> {
        // SPIR-V has no empty array.
        Value capacity = plan.max(onHost(((Ops.SharedArray) instruction).length()), Value.of(1));
        capacities.put(instruction, capture(capacity));
      }
      default -> {}
    }
  }

  /** Repeats on the host a computation that depends on no invocation. */
  private Value onHost(Value value) {
    if (local.contains(value)) {
      Instruction definition = value.definition();
      if (definition == null || !definition.opcode().isRepeatableOnHost()) {
        throw new IllegalArgumentException("a size or a constant must be known on the host");
      }
      for (Value operand : definition.operands()) {
        onHost(operand);
      }
      if (definition.opcode() == Opcode.SPECIALIZED) {
        host.bind(value, host.map(definition.operand(0)));
      } else {
        host.visit(definition);
      }
    }
    return host.map(value);
  }

  private Value capture(Value ofPlan) {
    if (ofPlan.isConstant()) {
      return ofPlan;
    }
    Value parameter = captured.get(ofPlan);
    if (parameter == null) {
      parameter = Value.parameter(ofPlan.type());
      captured.put(ofPlan, parameter);
      parameters.add(parameter);
    }
    return parameter;
  }

  Function function(String name) {
    builder.begin(parameters);
    inline(dispatch.body(), List.of());
    if (!builder.isTerminated()) {
      builder.exit(Opcode.RETURN, null, List.of());
    }
    return new Function(name, List.of(), builder.end());
  }

  @Override
  public Value map(Value value) {
    return value.isConstant() || local.contains(value)
        ? super.map(value)
        : capture(host.map(value));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction.opcode() == Opcode.BREAK && instruction.label() == dispatch.label()) {
      builder.exit(Opcode.RETURN, null, List.of());
    } else if (instruction instanceof Ops.SharedArray shared) {
      Value capacity = Objects.requireNonNull(capacities.get(shared));
      Value array = shared.result();
      bind(
          array,
          builder.emit(
              Opcode.SHARED_ARRAY,
              shared.attribute(),
              array.type(),
              map(shared.length()),
              capacity));
    } else if (instruction.opcode() == Opcode.SPECIALIZED) {
      Value argument = capture(onHost(instruction.operand(0)));
      if (!argument.isConstant()) {
        constantArguments.set(parameters.indexOf(argument));
      }
      bind(instruction.result(), argument);
    } else if (!answeredByHost.contains(instruction)) {
      copy(instruction);
    }
  }

  /** The plan's values for the parameters of the {@link #function}. */
  List<Value> arguments() {
    return new ArrayList<>(captured.keySet());
  }

  int sizeArguments() {
    return sizeArguments;
  }

  /** Which parameters of the {@link #function} were SPECIALIZED. */
  BitSet constantArguments() {
    return constantArguments;
  }

  List<Size> groupSize() {
    return groupSize;
  }
}
