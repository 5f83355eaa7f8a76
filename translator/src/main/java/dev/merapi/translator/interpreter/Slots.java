package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each value of a function a slot in its frames, and turns its instructions into steps. */
final class Slots {
  private final Map<Value, Integer> slots = new HashMap<>();
  private final Map<Label, Step> constructs = new HashMap<>();
  private final Map<Function, Interpreter> callees;
  private final int[] returned;
  private int widestExit;

  Slots(Function function, Map<Function, Interpreter> callees) {
    this.callees = callees;
    of(function.parameters());
    List<Value> results = new ArrayList<>();
    for (Type type : function.resultTypes()) {
      results.add(Value.parameter(type));
    }
    returned = of(results);
  }

  /** The first of the spare slots, through which an exit's values all move at once. */
  int firstSpare() {
    return slots.size();
  }

  /** A new frame's bits. */
  long[] constants() {
    long[] bits = new long[slots.size() + widestExit];
    for (Map.Entry<Value, Integer> slot : slots.entrySet()) {
      bits[slot.getValue()] = slot.getKey().bits();
    }
    return bits;
  }

  Step[] steps(Region region, @Nullable Step parent) {
    Step[] steps = new Step[region.instructions().size()];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = step(region.instructions().get(i), parent);
    }
    return steps;
  }

  private Step step(Instruction instruction, @Nullable Step parent) {
    Step step = new Step(instruction, of(instruction.operands()), of(instruction.results()));
    Label label = instruction.label();
    if (step.opcode.isTerminator()) {
      link(step, label == null ? parent : constructs.get(label));
    } else if (label != null) {
      constructs.put(label, step);
    } else if (step.attribute instanceof Function callee) {
      step.callee =
          callees.containsKey(callee) ? callees.get(callee) : new Interpreter(callee, callees);
      callees.put(callee, step.callee);
    }
    for (int i = 0; i < step.regions.length; i++) {
      step.parameters[i] = of(instruction.regions().get(i).parameters());
      step.regions[i] = steps(instruction.regions().get(i), step);
    }
    return step;
  }

  private void link(Step exit, @Nullable Step construct) {
    widestExit = Math.max(widestExit, exit.operands.length);
    if (exit.opcode == Opcode.RETURN || construct == null) {
      exit.destinations = returned;
    } else if (exit.opcode == Opcode.CONTINUE) {
      int[] parameters = construct.parameters[0];
      exit.target = construct;
      exit.destinations =
          Arrays.copyOfRange(
              parameters, parameters.length - exit.operands.length, parameters.length);
    } else {
      exit.target = construct;
      exit.destinations = construct.results;
    }
  }

  private int[] of(List<Value> values) {
    int[] numbers = new int[values.size()];
    for (int i = 0; i < numbers.length; i++) {
      Integer known = slots.putIfAbsent(values.get(i), slots.size());
      numbers[i] = known == null ? slots.size() - 1 : known;
    }
    return numbers;
  }
}
