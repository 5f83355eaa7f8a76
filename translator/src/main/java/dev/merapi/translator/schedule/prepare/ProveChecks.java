package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.ranges.Proof;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import java.util.HashSet;
import java.util.Set;

/**
 * Takes out of a parallel loop each check that the host can decide before the launch, for all
 * iterations at once. When the host finds that one might fail, the loop runs with all its checks,
 * and so throws the precise exception.
 */
public final class ProveChecks extends Copier {
  private final Set<Instruction> proved = new HashSet<>();

  private ProveChecks() {}

  /** The loop without those checks, which is right only under the assumptions that this adds. */
  public static Ops.Parallel apply(
      Builder host, Ops.Parallel loop, Assumptions assumptions, TranslationObserver observer) {
    ProveChecks pass = new ProveChecks();
    Ranges ranges = new Ranges(host, loop.body());
    ranges.enter(loop, loop.body());
    ranges.walk(
        loop.body(),
        instruction -> {
          if (instruction.opcode().effect() != Opcode.Effect.FAULTS) {
            return;
          }
          Value proof = Proof.of(host, ranges, instruction);
          if (proof.is(0)) {
            observer.remark(
                instruction.position(),
                "a check stays on the device: the host cannot bound its operands");
          } else {
            assumptions.require(proof);
            pass.proved.add(instruction);
          }
        });
    return pass.proved.isEmpty() ? loop : pass.rewritten(loop);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (!proved.contains(instruction)) {
      copy(instruction);
    }
  }
}
