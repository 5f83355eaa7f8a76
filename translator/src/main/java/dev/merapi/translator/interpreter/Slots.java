package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each value of a function a slot in its frames, and turns its instructions into steps. */
final class Slots {
  private static final int SHORTEST_CALCULATION = 3;
  private final Map<Value, Integer> slots;

  /** By slot. */
  private final List<Value> values = new ArrayList<>();

  private final Map<Label, PlanStep> constructs = new HashMap<>();
  private final Map<Function, Interpreter> callees;
  private final int[] returned;
  private final BitSet read = new BitSet();
  private int widestExit;
  private int callSites;
  private boolean hasLoop;

  Slots(Function function, Map<Function, Interpreter> callees) {
    this.callees = callees;
    slots = new NodeMap<>(function.body().size());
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

  int callSites() {
    return callSites;
  }

  /** Those of the first slots that some step reads. */
  int[] readAmong(int count) {
    int[] found = new int[read.get(0, count).cardinality()];
    for (int i = 0; i < found.length; i++) {
      found[i] = read.nextSetBit(i == 0 ? 0 : found[i - 1] + 1);
    }
    return found;
  }

  /** The slots that can hold an object, the spare ones included. */
  int[] references() {
    int[] found = new int[slots.size() + widestExit];
    int count = 0;
    for (int slot = 0; slot < values.size(); slot++) {
      if (values.get(slot).type().isReference()) {
        found[count++] = slot;
      }
    }
    for (int spare = 0; spare < widestExit; spare++) {
      found[count++] = firstSpare() + spare;
    }
    return Arrays.copyOf(found, count);
  }

  /** A new frame's bits. */
  long[] constants() {
    long[] bits = new long[slots.size() + widestExit];
    for (int slot = 0; slot < values.size(); slot++) {
      bits[slot] = values.get(slot).bits();
    }
    return bits;
  }

  /** The steps of the function's body. */
  PlanStep[] steps(Region body) {
    PlanStep[] steps = steps(body, null);
    if (hasLoop) {
      findPureLoops(steps, new EffectSummary.Cache());
    }
    return steps;
  }

  private void findPureLoops(PlanStep[] steps, EffectSummary.Cache summaries) {
    for (PlanStep step : steps) {
      List<Value> inputs =
          step.regions.length == 0
              ? null
              : PureLoop.inputsOf(step.instruction, summaries.of(step.instruction));
      if (inputs != null) {
        step.pureLoop = new PureLoop(of(inputs), step.results, slots.size());
        of(Value.parametersLike(Collections.nCopies(step.pureLoop.size(), Value.of(0L))));
      } else {
        for (PlanStep[] region : step.regions) {
          findPureLoops(region, summaries);
        }
      }
    }
  }

  private PlanStep[] steps(Region region, @Nullable PlanStep parent) {
    List<PlanStep> steps = new ArrayList<>();
    List<PlanStep> run = new ArrayList<>();
    Set<Value> calculated = new NodeSet<>();
    for (Instruction instruction : region.instructions()) {
      PlanStep step = step(instruction, parent);
      if (step.isArithmetic) {
        run.add(step);
        calculated.add(instruction.result());
        continue;
      }
      // A question such as LENGTH goes ahead of the run, rather than cut it in two.
      if (!step.opcode.isPure() || !Collections.disjoint(calculated, instruction.operands())) {
        steps.addAll(gather(run, calculated));
        run.clear();
        calculated = new NodeSet<>();
      }
      steps.add(step);
    }
    return steps.toArray(new PlanStep[0]);
  }

  private List<PlanStep> gather(List<PlanStep> run, Set<Value> calculated) {
    if (run.size() < SHORTEST_CALCULATION) {
      return run;
    }
    Set<Value> inputs = new LinkedHashSet<>();
    for (PlanStep step : run) {
      for (Value operand : step.instruction.operands()) {
        if (!operand.isConstant() && !calculated.contains(operand)) {
          inputs.add(operand);
        }
      }
    }
    List<Value> read = new ArrayList<>(inputs);
    int memory = of(List.of(Value.parameter(Type.BOOL)))[0];
    of(Value.parametersLike(read));
    run.get(0).calculation = new Calculation(run.toArray(new PlanStep[0]), of(read), memory);
    return run.subList(0, 1);
  }

  private PlanStep step(Instruction instruction, @Nullable PlanStep parent) {
    PlanStep step =
        new PlanStep(instruction, of(instruction.operands()), of(instruction.results()));
    for (int operand : step.operands) {
      read.set(operand);
    }
    if (step.opcode == Opcode.CALL || step.opcode == Opcode.DEFERRED) {
      step.callSite = callSites++;
    }
    hasLoop |= step.opcode.isLoop();
    Label label = instruction.label();
    if (step.opcode.isTerminator()) {
      link(step, label == null ? parent : constructs.get(label));
    } else if (label != null) {
      constructs.put(label, step);
    } else if (step.opcode == Opcode.CALL && step.attribute instanceof Function callee) {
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

  private void link(PlanStep exit, @Nullable PlanStep construct) {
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
      if (known == null) {
        this.values.add(values.get(i));
      }
      numbers[i] = known == null ? slots.size() - 1 : known;
    }
    return numbers;
  }
}
