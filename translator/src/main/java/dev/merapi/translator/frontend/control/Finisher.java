package dev.merapi.translator.frontend.control;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** Gives the exits of a drafted function their operands. */
public final class Finisher extends Rewriter {
  private final Machine machine;

  public Finisher(Machine machine) {
    this.machine = machine;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Value> carried =
        instruction.opcode().isTerminator() ? machine.control.exitOperands.get(instruction) : null;
    if (carried == null) {
      copy(instruction);
    } else {
      Label label = instruction.label();
      builder.exit(instruction.opcode(), label == null ? null : map(label), map(carried));
    }
  }
}
