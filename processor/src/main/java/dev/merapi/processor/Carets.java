package dev.merapi.processor;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import dev.merapi.translator.ir.attribute.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where in a line a message points. Bytecode has no columns, so this prefers a call, then a
 * creation, then a variable that the message names, and else the line's lambda or first statement.
 */
final class Carets extends TreeScanner<@Nullable Void, @Nullable Void> {
  /** How well a tree fits, worst first. */
  private enum Fit {
    NONE,
    METHOD,
    LINE,
    STATEMENT,
    LAMBDA,
    NAMED_VARIABLE,
    NAMED_CREATION,
    NAMED_CALL
  }

  private final CompilationUnitTree unit;
  private final Trees trees;
  private final Position frame;
  private final List<String> words;
  private @Nullable Tree best;
  private Fit bestFit = Fit.NONE;

  private Carets(CompilationUnitTree unit, Trees trees, Position frame, String problem) {
    this.unit = unit;
    this.trees = trees;
    this.frame = frame;
    this.words = List.of(problem.split("[^\\p{javaJavaIdentifierPart}]+"));
  }

  /** Returns the tree to point at: the method itself if its class has no line numbers. */
  static @Nullable Tree find(
      CompilationUnitTree unit, Trees trees, Position frame, String problem) {
    Carets carets = new Carets(unit, trees, frame, problem);
    carets.scan(unit, null);
    return carets.best;
  }

  @Override
  public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
    Fit fit = tree == null ? Fit.NONE : fit(tree);
    if (fit.compareTo(bestFit) > 0) {
      best = tree;
      bestFit = fit;
    }
    return super.scan(tree, null);
  }

  private Fit fit(Tree tree) {
    if (tree instanceof MethodTree method) {
      return method.getName().contentEquals(frame.method()) ? Fit.METHOD : Fit.NONE;
    }
    long start = trees.getSourcePositions().getStartPosition(unit, tree);
    if (start < 0 || unit.getLineMap().getLineNumber(start) != frame.line()) {
      return Fit.NONE;
    }
    if (tree instanceof MethodInvocationTree call && isNamed(call.getMethodSelect())) {
      return Fit.NAMED_CALL;
    }
    if (tree instanceof NewClassTree creation && isNamed(creation.getIdentifier())) {
      return Fit.NAMED_CREATION;
    }
    // In prose, "a" is more often the article than the variable.
    if (tree instanceof IdentifierTree name
        && isNamed(name)
        && !name.getName().contentEquals("a")) {
      return Fit.NAMED_VARIABLE;
    }
    if (tree instanceof LambdaExpressionTree && frame.method().startsWith("lambda$")) {
      return Fit.LAMBDA;
    }
    boolean statement = tree instanceof StatementTree && !(tree instanceof BlockTree);
    return statement ? Fit.STATEMENT : Fit.LINE;
  }

  private boolean isNamed(Tree name) {
    return name instanceof MemberSelectTree member
        ? words.contains(member.getIdentifier().toString())
        : words.contains(name.toString());
  }
}
