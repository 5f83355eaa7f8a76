package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's body as nested statements, whose end is the method's return. */
public record StructuredMethod(MethodCode code, Variables variables, List<Statement> statements) {
  /** The deepest nesting of branches, loops and calls. SPIR-V allows 1023 levels. */
  public static final int MAX_NESTING = 400;

  /**
   * Structures a method.
   *
   * @param catching whether to keep the exception handlers
   * @throws UnstructuredException if that cannot be done
   */
  public static StructuredMethod of(MethodNode method, MethodCode code, boolean catching) {
    Variables variables = new Variables(method, code);
    List<TryCatchBlockNode> tries = new ArrayList<>();
    for (TryCatchBlockNode block :
        catching ? method.tryCatchBlocks : List.<TryCatchBlockNode>of()) {
      if (!variables.hasCounterIn(code.indexOf(block.start), code.indexOf(block.end))) {
        tries.add(block);
      }
    }
    BlockSplitter blocks = new BlockSplitter(code, tries);
    FlowGraph graph = new FlowGraph(blocks.entry);
    // Folding hides reads inside conditions, but moves no write: liveness is best found before it.
    graph.analyseLocals(code);
    new ParallelMarks(graph, code, variables).apply();
    if (ShortCircuits.fold(graph, code)) {
      graph.update();
    }
    return new StructuredMethod(code, variables, Structurer.structure(graph, blocks.exit));
  }
}
