package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Inlines the calls that later passes must see into, because they need the host, print, hold
 * parallel loops or take a {@code @Reduce} value, and prepares each other callee once.
 */
public final class PrepareCalls extends Rewriter {
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Function, Function> prepared;
  private final UnaryOperator<Function> preparation;

  public PrepareCalls(UnaryOperator<Function> preparation) {
    this(preparation, new HashMap<>());
  }

  private PrepareCalls(UnaryOperator<Function> preparation, Map<Function, Function> prepared) {
    this.preparation = preparation;
    this.prepared = prepared;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (!(instruction instanceof Ops.Call call)) {
      copy(instruction);
      return;
    }
    Function callee = prepare(call.callee());
    List<Value> arguments = map(instruction.operands());
    if (!mustInline(callee, arguments)) {
      copy(call, callee);
    } else if (callee.body().terminator().opcode() == Opcode.RETURN) {
      bind(instruction.results(), new Rewriter(builder).inlineLeading(callee.body(), arguments));
    } else {
      new Rewriter(builder).inline(callee.body(), arguments);
    }
  }

  private Function prepare(Function callee) {
    Function known = prepared.get(callee);
    if (known == null) {
      Function simple = preparation.apply(new PrepareCalls(preparation, prepared).run(callee));
      known = StructureExits.apply(simple);
      prepared.put(callee, known);
    }
    return known;
  }

  private boolean mustInline(Function callee, List<Value> arguments) {
    EffectSummary summary = summaries.of(callee.body());
    boolean must =
        summary.hasParallelWork() || summary.has(Opcode.REDUCED) || summary.has(Opcode.PRINT);
    for (Opcode opcode : summary.opcodes()) {
      must |= opcode.place() == Opcode.Place.HOST;
    }
    for (Value argument : arguments) {
      must |= Aliases.marker(argument) != null;
    }
    return must;
  }
}
