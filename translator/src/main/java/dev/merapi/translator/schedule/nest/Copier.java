package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import java.util.List;

/** A rewriter of one piece of a function, whose result belongs to no region yet. */
public class Copier extends Rewriter {
  /** The rewritten copy of a parallel loop that stays one. */
  public final Ops.Parallel rewritten(Ops.Parallel construct) {
    builder.begin(List.of());
    visit(construct);
    return (Ops.Parallel) builder.end().terminator();
  }
}
