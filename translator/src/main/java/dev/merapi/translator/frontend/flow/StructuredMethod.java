package dev.merapi.translator.frontend.flow;

import java.util.List;
import org.objectweb.asm.tree.MethodNode;

/** A method's body as nested statements, whose end is the method's return. */
public record StructuredMethod(Code code, Variables variables, List<Statement> statements) {
  /** The deepest nesting of branches, loops and calls. SPIR-V allows 1023 levels. */
  public static final int MAX_NESTING = 400;

  /**
   * Structures a method.
   *
   * @throws UnstructuredException if that cannot be done
   */
  public static StructuredMethod of(MethodNode method, Code code) {
    BlockSplitter blocks = new BlockSplitter(code);
    Variables variables = new Variables(method, code);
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
