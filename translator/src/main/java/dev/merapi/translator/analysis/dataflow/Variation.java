package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.Set;

/** How the values inside one PARALLEL differ between its iterations. */
public final class Variation {
  private enum Level {
    SAME,
    VARYING,
    LOADED
  }

  private final Dataflow<Value, Level> levels = Dataflow.ordered(Level.SAME);
  private final Set<Value> varying;
  private final Set<Value> loaded;

  public Variation(Ops.Parallel loop) {
    ValueFlow flow = new ValueFlow(loop.body());
    levels.raiseAll(loop.body().parameters(), Level.VARYING);
    for (Instruction step : loop.body().flatten()) {
      if (step.opcode().isTerminator()) {
        exit(step, flow);
      } else {
        transfer(step, levels.ofAll(step.controls()));
      }
    }
    varying = levels.atLeast(Level.VARYING);
    loaded = levels.atLeast(Level.LOADED);
  }

  private void transfer(Instruction step, Level inputs) {
    if (!step.regions().isEmpty()) {
      levels.raiseAll(
          inputs == Level.SAME ? step.carried() : step.body().parameters(), Level.VARYING);
    }
    if (step.opcode().isPure()
        || (step.opcode().effect() == Opcode.Effect.READS && inputs == Level.SAME)) {
      levels.raiseAll(step.results(), inputs);
    } else {
      levels.raiseAll(step.results(), step instanceof Ops.Load ? Level.LOADED : Level.VARYING);
    }
  }

  /** A value chosen by comparing what was read, as by a search, also comes from memory. */
  private void exit(Instruction exit, ValueFlow flow) {
    Instruction target = flow.target(exit);
    if (target == null) {
      return;
    }
    if (flow.parent(exit) instanceof Ops.If branch
        && levels.of(branch.condition()) == Level.LOADED) {
      levels.raiseAll(target.results(), Level.LOADED);
      return;
    }
    for (int i = 0; i < exit.operands().size(); i++) {
      Level level = levels.of(exit.operand(i));
      levels.raise(flow.receivers(exit).get(i), level);
      levels.raiseAll(
          target.opcode() == Opcode.LOOP ? target.results() : target.results().subList(i, i + 1),
          level);
    }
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
