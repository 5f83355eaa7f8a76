package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Rewriter;
import java.util.List;

/** A rewriter of one piece of a function, whose result belongs to no region yet. */
public class Copier extends Rewriter {
  /** The rewritten copy of a construct that stays one instruction. */
  public final Instruction rewritten(Instruction construct) {
    builder.begin(List.of());
    visit(construct);
    return builder.end().terminator();
  }
}
