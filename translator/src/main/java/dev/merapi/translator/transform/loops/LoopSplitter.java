package dev.merapi.translator.transform.loops;

import dev.merapi.translator.analysis.loops.LoopTest;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The base of the passes that take a LOOP apart at its {@link
 * dev.merapi.translator.analysis.loops.LoopTest}: into iterations for which the test is known to
 * pass, and one last run of the header for which it is known to fail.
 */
abstract class LoopSplitter extends Rewriter {
  private final Map<Instruction, Value> decided = new HashMap<>();

  /** Builds what replaces a loop and binds its results, or copies it. */
  abstract void rewriteLoop(Instruction loop);

  @Override
  protected void rewrite(Instruction instruction) {
    Value outcome = decided.get(instruction);
    if (outcome != null) {
      bind(instruction.result(), outcome);
    } else if (instruction.opcode() == Opcode.LOOP) {
      rewriteLoop(instruction);
    } else {
      copy(instruction);
    }
  }

  /** Copies one iteration, and gives the next carried values unless it ends the region. */
  final List<Value> iteration(Instruction loop, List<LoopTest> tests, List<Value> carried) {
    for (LoopTest test : tests) {
      decided.put(test.comparison(), Value.of(test.goesOn()));
    }
    List<Value> next = inlineLeading(loop.body(), carried);
    for (LoopTest test : tests) {
      decided.remove(test.comparison());
    }
    return next;
  }

  /**
   * Builds a BLOCK that takes over the loop's label and results.
   *
   * @param iterations builds the iterations, and gives the carried values after them
   */
  final void replace(Instruction loop, List<LoopTest> tests, Supplier<List<Value>> iterations) {
    Label block = relabel(Objects.requireNonNull(loop.label()));
    builder.begin(List.of());
    bind(loop.body().parameters(), iterations.get());
    LoopTest test = tests.get(tests.size() - 1);
    if (tests.size() == 1) {
      decided.put(test.comparison(), Value.of(!test.goesOn()));
    }
    List<Instruction> header = test.header(loop);
    visit(header.subList(0, header.size() - 1));
    bind(test.exit().condition(), Value.of(!test.exit().then().yields()));
    visit(List.of(test.exit()));
    if (!builder.isTerminated()) {
      builder.exit(Opcode.UNREACHABLE, null, List.of());
    }
    builder.at(loop.position());
    List<Type> types = loop.resultTypes();
    bind(
        loop.results(),
        builder.construct(Opcode.BLOCK, null, block, List.of(), types, List.of(builder.end())));
  }
}
