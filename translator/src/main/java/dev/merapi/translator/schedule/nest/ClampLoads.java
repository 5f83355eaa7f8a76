package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a nest's loads safe to run where the source would skip them, by reading element 0 in place
 * of one that is out of bounds. Those in the branches of a serial loop then move ahead of the
 * branch, where they can be staged.
 */
final class ClampLoads extends Copier {
  private final Set<Instruction> moved = new NodeSet<>();
  private final Set<Instruction> branches = new HashSet<>();

  private ClampLoads() {}

  /** The changed nest, which needs the assumptions that this adds, or null if it cannot be done. */
  static @Nullable LoopNest apply(Builder host, LoopNest nest, Assumptions assumptions) {
    ClampLoads pass = new ClampLoads();
    Set<Value> varying = nest.body().definedValues();
    for (Instruction instruction : nest.body().flatten()) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.ROW
          || opcode == Opcode.CALL
          || (instruction instanceof Ops.Load load && varying.contains(load.array()))) {
        return null;
      } else if (instruction instanceof Ops.Load read) {
        assumptions.require(host.lt(Value.of(0), host.length(read.array())));
      } else if (opcode == Opcode.FOR && !new EffectSummary.Cache().of(instruction).writes()) {
        instruction.body().leading().stream()
            .filter(inner -> inner.opcode() == Opcode.IF)
            .forEach(pass.branches::add);
      }
    }
    return nest.with(pass.rewriteRegion(nest.body()));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (branches.contains(instruction)) {
      instruction.regions().forEach(this::moveLoadsAhead);
    }
    if (moved.contains(instruction)) {
      return;
    }
    if (instruction instanceof Ops.Load load) {
      Value array = load.array();
      bind(
          load.result(), builder.load(array, Indices.safeIndex(builder, array, map(load.index()))));
    } else {
      copy(instruction);
    }
  }

  private void moveLoadsAhead(Region branch) {
    Set<Value> inside = branch.definedValues();
    for (Instruction load : branch.leading()) {
      Set<Instruction> address = new LinkedHashSet<>();
      if (load instanceof Ops.Load read && LoopForms.slice(read.index(), inside, address)) {
        visit(new ArrayList<>(address));
        visit(read);
        moved.add(read);
      }
    }
  }
}
