package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Copier;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets the host pick the rows that are the same in all iterations, as in {@code
 * layers[layer].weights[i]}, where the loop makes no other use of their array of arrays.
 *
 * <p>Only those rows then go to the device. Its checks, alignment and barriers depend on no others,
 * and a shader need not load an address before it can load an element. A row that does not exist is
 * null, and the checks that would refuse it stay in the loop.
 */
public final class PickRows extends Copier {
  private final Builder host;
  private final Set<Value> varying = new HashSet<>();

  /** The arrays of arrays that the device needs anyway. */
  private final Set<Value> needed = new HashSet<>();

  private final Map<List<Value>, Value> picked = new HashMap<>();

  private PickRows(Builder host, Instruction loop) {
    this.host = host;
    for (Region region : loop.regions()) {
      varying.addAll(region.definedValues());
    }
    for (Instruction instruction : loop.body().flatten()) {
      boolean isFixedRow = instruction instanceof Ops.Row row && !varying.contains(row.index());
      if (!isFixedRow && !isQuestion(instruction)) {
        needed.addAll(instruction.operands());
      }
    }
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop) {
    return loop.body().contains(Opcode.ROW) ? new PickRows(host, loop).rewritten(loop) : loop;
  }

  private static boolean isQuestion(Instruction instruction) {
    return instruction.opcode() == Opcode.LENGTH || instruction.opcode() == Opcode.IS_NULL;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Value> operands = instruction.operands();
    if (operands.isEmpty() || !Collections.disjoint(varying, operands)) {
      copy(instruction);
    } else if (instruction.opcode() == Opcode.ROW && !needed.contains(operands.get(0))) {
      moveToHost(
          instruction,
          picked.computeIfAbsent(map(operands), at -> host.rowOrNull(at.get(0), at.get(1))));
    } else if (isQuestion(instruction) || instruction.opcode().isArithmetic()) {
      List<Value> results =
          host.instruction(
              instruction.opcode(),
              instruction.attribute(),
              map(operands),
              Value.types(instruction.results()));
      moveToHost(instruction, results.get(0));
    } else {
      copy(instruction);
    }
  }

  private void moveToHost(Instruction instruction, Value result) {
    varying.remove(instruction.result());
    bind(instruction.result(), result);
  }
}
