package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How the values inside one PARALLEL differ between its iterations. */
public final class Variation {
  private final Set<Value> varying = new HashSet<>();
  private final Set<Value> loaded = new HashSet<>();

  public Variation(Instruction loop) {
    varying.addAll(loop.body().parameters());
    for (Instruction instruction : loop.body().flatten()) {
      boolean varies = !Collections.disjoint(varying, instruction.controls());
      if (!instruction.regions().isEmpty()) {
        varying.addAll(instruction.results());
        varying.addAll(varies ? instruction.body().parameters() : instruction.carried());
      } else if (varies
          || instruction.opcode().effect() == Opcode.Effect.ALLOCATES
          || instruction.opcode().effect() == Opcode.Effect.WRITES) {
        varying.addAll(instruction.results());
      }
    }
    ValueFlow flow = new ValueFlow(loop.body());
    for (Instruction instruction : loop.body().flatten()) {
      if (instruction.opcode() == Opcode.LOAD && varying.contains(instruction.result())) {
        loaded.add(instruction.result());
      } else if (instruction.opcode().isTerminator()) {
        // A value chosen by comparing what was read, as by a search, also comes from memory.
        loaded.addAll(decidedByMemory(instruction, flow));
      } else if (instruction.opcode().isPure()
          && !Collections.disjoint(loaded, instruction.operands())) {
        loaded.addAll(instruction.results());
      }
    }
  }

  private List<Value> decidedByMemory(Instruction exit, ValueFlow flow) {
    List<Value> receivers = flow.receivers(exit);
    Instruction target = flow.target(exit);
    Instruction parent = flow.parent(exit);
    if (target == null || parent == null) {
      return List.of();
    }
    if (parent instanceof Ops.If branch && loaded.contains(branch.condition())) {
      return target.results();
    }
    List<Value> decided = new ArrayList<>();
    for (int i = 0; i < receivers.size(); i++) {
      if (loaded.contains(exit.operand(i))) {
        decided.add(receivers.get(i));
        decided.addAll(
            target.opcode() == Opcode.LOOP ? target.results() : List.of(target.results().get(i)));
      }
    }
    return decided;
  }

  /** The values that may differ between iterations; an inner counter does only if its bounds do. */
  public Set<Value> varying() {
    return varying;
  }

  /** The values that come from elements that differ between iterations. */
  public Set<Value> loaded() {
    return loaded;
  }
}
