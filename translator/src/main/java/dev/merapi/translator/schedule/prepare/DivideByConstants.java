package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.numerics.lowering.Reciprocal;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.Set;

/**
 * Replaces each division of an integer by a value of the host with a multiplication, whose operands
 * the host computes.
 */
public final class DivideByConstants extends Copier {
  private final Builder host;
  private final Set<Value> varying;

  private DivideByConstants(Builder host, Region body) {
    this.host = host;
    this.varying = body.definedValues();
  }

  public static LoopNest apply(Builder host, LoopNest nest) {
    Region body = nest.body();
    boolean divides =
        body.contains(Opcode.DIV)
            || body.contains(Opcode.REM)
            || body.contains(Opcode.UNSIGNED_DIV)
            || body.contains(Opcode.UNSIGNED_REM);
    return divides ? nest.with(new DivideByConstants(host, body).rewriteRegion(body)) : nest;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (instruction.results().size() != 1
        || !Reciprocal.divides(opcode, instruction.result().type())
        || instruction.operand(1).isConstant()
        || varying.contains(instruction.operand(1))) {
      copy(instruction);
      return;
    }
    bind(
        instruction.result(),
        new Reciprocal(host, builder)
            .apply(opcode, map(instruction.operand(0)), instruction.operand(1)));
  }
}
