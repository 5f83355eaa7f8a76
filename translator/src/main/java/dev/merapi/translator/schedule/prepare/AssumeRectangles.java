package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.LoopForms;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives the host the bounds of loops that run to the length of a row, as in {@code j <
 * m[i].length}.
 *
 * <p>The result is right only under the assumption that this adds: that all rows of those arrays of
 * arrays are equally long.
 */
public final class AssumeRectangles extends Copier {
  private final Builder host;
  private final Set<Value> varying = new HashSet<>();
  private final Map<Value, Value> widths = new HashMap<>();

  private AssumeRectangles(Builder host, Instruction loop) {
    this.host = host;
    // The regions that combine reductions are rewritten too.
    for (Region region : loop.regions()) {
      varying.addAll(region.definedValues());
    }
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions) {
    if (!loop.body().contains(Opcode.ROW)) {
      return loop;
    }
    AssumeRectangles pass = new AssumeRectangles(host, loop);
    for (Instruction step : pass.bounds(loop.body())) {
      Value table = pass.tableMeasured(step);
      if (table != null) {
        Value width = host.emit(Opcode.SHORTEST_ROW, table);
        assumptions.require(host.eq(width, host.emit(Opcode.LONGEST_ROW, table)));
        pass.widths.put(table, width);
      }
    }
    return pass.widths.isEmpty() ? loop : pass.rewritten(loop);
  }

  /** The instructions that compute the bounds of the region's loops. */
  private Set<Instruction> bounds(Region body) {
    Set<Instruction> bounds = new LinkedHashSet<>();
    for (Instruction inner : body.flatten()) {
      int controls = inner.opcode() == Opcode.FOR ? 2 : inner.opcode() == Opcode.PARALLEL ? 1 : 0;
      for (Value bound : inner.operands().subList(0, controls)) {
        LoopForms.slice(bound, varying, bounds);
      }
    }
    return bounds;
  }

  /** The host's array of arrays, if this takes the length of one of its rows. */
  private @Nullable Value tableMeasured(Instruction instruction) {
    return instruction instanceof Ops.Length length
        ? Aliases.hostTable(length.array(), varying)
        : null;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Value width = widths.get(tableMeasured(instruction));
    if (width != null) {
      varying.remove(instruction.result());
      bind(instruction.result(), width);
    } else if (instruction.opcode().isArithmetic()
        && instruction.result().type().isInteger()
        && isByHost(instruction.operands())) {
      varying.remove(instruction.result());
      bind(
          instruction.results(),
          host.instruction(
              instruction.opcode(),
              instruction.attribute(),
              map(instruction.operands()),
              instruction.resultTypes()));
    } else {
      copy(instruction);
    }
  }

  private boolean isByHost(List<Value> operands) {
    return Collections.disjoint(varying, operands) && operands.get(0).type().isInteger();
  }
}
