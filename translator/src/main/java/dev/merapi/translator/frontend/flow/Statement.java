package dev.merapi.translator.frontend.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structured control flow over basic blocks. Nothing follows a jump or a throw in its list. */
public sealed interface Statement {
  /** Runs the instructions of a block. */
  record Code(BasicBlock block) implements Statement {}

  /** Runs one of two lists. Those that reach their end go on to {@code next}. */
  record If(
      JumpCondition condition,
      List<Statement> then,
      List<Statement> otherwise,
      @Nullable BasicBlock next)
      implements Statement {}

  /** Runs a list, which goes on to {@code next} at its end or at a {@link Leave}. */
  record Block(List<Statement> body, BasicBlock next) implements Statement {}

  /** Runs a list that never reaches its end. A {@link Break} goes on to {@code next}. */
  record Repeat(NaturalLoop loop, List<Statement> body, @Nullable BasicBlock next)
      implements Statement {}

  /** Leaves the enclosing {@link Block} that has this {@code next}. */
  record Leave(BasicBlock next) implements Statement {}

  /** Leaves the innermost loop. */
  record Break(NaturalLoop loop) implements Statement {}

  /** Starts the next iteration of an enclosing loop. */
  record Continue(NaturalLoop loop) implements Statement {}
}
