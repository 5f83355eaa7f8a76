package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds statements from the dominator tree, after Ramsey's "Beyond Relooper".
 *
 * <p>A block with one predecessor is written where it is jumped to. Any other follows the code of
 * its dominator, and so does the first block after a loop: it follows the whole loop, because
 * invocations must come together there. A jump to what follows anyway is left out, and so is a
 * {@link Statement.Block} that no jump leaves; plain source thus gives plain statements.
 */
final class Structurer {
  /** A loop with the blocks that are written inside it, which include those that leave it. */
  private static final class Scope {
    final NaturalLoop loop;
    final @Nullable Scope parent;
    final List<BasicBlock> followers = new ArrayList<>();
    @Nullable BasicBlock next;

    Scope(NaturalLoop loop, @Nullable Scope parent) {
      this.loop = loop;
      this.parent = parent;
    }
  }

  private final BasicBlock exit;
  private final Map<BasicBlock, Scope> scopes = new HashMap<>();
  private final Map<BasicBlock, List<BasicBlock>> followers = new HashMap<>();
  private final BitSet inline = new BitSet();
  private final BitSet alwaysThrows = new BitSet();
  private final BitSet left = new BitSet();
  private int depth;

  private Structurer(BasicBlock exit) {
    this.exit = exit;
  }

  /** The statements of a method. Their end is the method's return. */
  static List<Statement> structure(FlowGraph graph, BasicBlock exit) {
    Structurer structurer = new Structurer(exit);
    for (BasicBlock block : graph.blocks.subList(1, graph.blocks.size())) {
      if (block != exit) {
        structurer.place(block);
      }
    }
    for (int i = graph.blocks.size() - 1; i >= 0; i--) {
      structurer.noteThrowing(graph.blocks.get(i));
    }
    List<Statement> body = new ArrayList<>();
    structurer.sequence(graph.blocks.get(0), exit, body);
    if (!exit.predecessors.isEmpty()) {
      structurer.enclose(body, 0, exit);
    }
    return body;
  }

  private void place(BasicBlock block) {
    Scope scope = scopes.get(block.dominator);
    // Faults leave for a handler, though no statement does.
    left.set(block.order, block.isHandler);
    Scope outermostLeft = null;
    while (scope != null && !isInside(block, scope)) {
      outermostLeft = scope;
      scope = scope.parent;
    }
    if (outermostLeft != null) {
      outermostLeft.followers.add(block);
    } else if (block.predecessors.size() > 1 || block.isHandler) {
      List<BasicBlock> siblings = followers.getOrDefault(block.dominator, new ArrayList<>());
      siblings.add(block);
      followers.put(block.dominator, siblings);
    } else {
      inline.set(block.order);
    }
    if (block.loop != null) {
      scope = new Scope(block.loop, scope);
    }
    if (scope != null) {
      scopes.put(block, scope);
    }
  }

  private boolean isInside(BasicBlock block, Scope scope) {
    if (scope.loop.members.contains(block)) {
      return true;
    }
    for (BasicBlock predecessor : block.predecessors) {
      if (!isWrittenIn(predecessor, scope)) {
        return false;
      }
    }
    return block.start >= scope.loop.start && block.start < scope.loop.end;
  }

  private boolean isWrittenIn(BasicBlock block, Scope scope) {
    Scope enclosing = scopes.get(block);
    while (enclosing != null && enclosing != scope) {
      enclosing = enclosing.parent;
    }
    return enclosing != null;
  }

  private void noteThrowing(BasicBlock block) {
    boolean throwing = block != exit;
    for (BasicBlock successor : block.successors) {
      throwing &= alwaysThrows.get(successor.order);
    }
    alwaysThrows.set(block.order, throwing);
  }

  /** Appends a block and all that it dominates. The end of the list leads to {@code next}. */
  private void sequence(
      @Nullable BasicBlock first, @Nullable BasicBlock next, List<Statement> out) {
    BasicBlock block = first;
    while (block != null) {
      if (depth > StructuredMethod.MAX_NESTING) {
        throw new UnstructuredException(UnstructuredException.Reason.TOO_DEEP, block.start);
      }
      Scope scope = block.loop == null ? null : scopes.get(block);
      block = scope == null ? plain(block, next, out) : loop(scope, next, out);
    }
  }

  // These append one step of a sequence, and return the block with which it goes on, if any.

  private @Nullable BasicBlock plain(
      BasicBlock block, @Nullable BasicBlock next, List<Statement> out) {
    if (block.start < block.end) {
      out.add(new Statement.Code(block));
    }
    List<BasicBlock> after = followers.get(block);
    if (after == null) {
      return branch(block, next, out);
    }
    int start = out.size();
    sequence(branch(block, after.get(0), out), after.get(0), out);
    return follow(after, start, out);
  }

  private @Nullable BasicBlock loop(Scope scope, @Nullable BasicBlock next, List<Statement> out) {
    BasicBlock header = scope.loop.header;
    if (header.condition != null && !isWrittenIn(header.successors.get(0), scope)) {
      header.invert();
    }
    if (header.condition != null && !isWrittenIn(header.successors.get(1), scope)) {
      scope.next = header.successors.get(1);
    } else if (!scope.followers.isEmpty()) {
      scope.next = scope.followers.get(0);
    }
    List<Statement> body = new ArrayList<>();
    depth++;
    sequence(plain(header, null, body), null, body);
    depth--;
    int start = out.size();
    out.add(new Statement.Repeat(scope.loop, body, scope.next));
    if (scope.next != null) {
      jump(header, scope.parent, scope.next, firstOr(scope.followers, next), out);
    }
    return scope.followers.isEmpty() ? null : follow(scope.followers, start, out);
  }

  private static @Nullable BasicBlock firstOr(List<BasicBlock> blocks, @Nullable BasicBlock other) {
    return blocks.isEmpty() ? other : blocks.get(0);
  }

  private BasicBlock follow(List<BasicBlock> after, int start, List<Statement> out) {
    int last = after.size() - 1;
    for (int i = 0; i < last; i++) {
      enclose(out, start, after.get(i));
      depth++;
      sequence(after.get(i), after.get(i + 1), out);
      depth--;
    }
    enclose(out, start, after.get(last));
    return after.get(last);
  }

  private @Nullable BasicBlock branch(
      BasicBlock block, @Nullable BasicBlock next, List<Statement> out) {
    if (block.condition == null) {
      return block.successors.isEmpty() ? null : edge(block, 0, next, out);
    }
    if (throwsAtOnce(block.successors.get(1))) {
      block.invert();
    }
    if (throwsAtOnce(block.successors.get(0))) {
      // What follows a guard stays at the guard's depth.
      BasicBlock rest = block.successors.get(1);
      out.add(new Statement.If(block.condition, arm(block, 0, null), List.of(), rest));
      return edge(block, 1, next, out);
    }
    out.add(new Statement.If(block.condition, arm(block, 0, next), arm(block, 1, next), next));
    return null;
  }

  private boolean throwsAtOnce(BasicBlock block) {
    return block != exit && inline.get(block.order) && alwaysThrows.get(block.order);
  }

  private List<Statement> arm(BasicBlock block, int side, @Nullable BasicBlock next) {
    List<Statement> statements = new ArrayList<>();
    depth++;
    sequence(edge(block, side, next, statements), next, statements);
    depth--;
    return statements;
  }

  private @Nullable BasicBlock edge(
      BasicBlock from, int side, @Nullable BasicBlock next, List<Statement> out) {
    BasicBlock to = from.successors.get(side);
    if (inline.get(to.order) && !FlowGraph.isBackEdge(from, to)) {
      return to;
    }
    jump(from, scopes.get(from), to, next, out);
    return null;
  }

  private void jump(
      BasicBlock from,
      @Nullable Scope scope,
      BasicBlock to,
      @Nullable BasicBlock next,
      List<Statement> out) {
    if (to == next) {
      return;
    }
    if (scope != null && scope.next == to) {
      out.add(new Statement.Break(scope.loop));
    } else if (to.loop != null && FlowGraph.isBackEdge(from, to)) {
      out.add(new Statement.Continue(to.loop));
    } else {
      left.set(to.order);
      out.add(new Statement.Leave(to));
    }
  }

  /** Puts the statements from {@code start} on into a block, if one of them jumps to its end. */
  private void enclose(List<Statement> out, int start, BasicBlock next) {
    if (left.get(next.order)) {
      List<Statement> tail = out.subList(start, out.size());
      Statement block = new Statement.Block(List.copyOf(tail), next);
      tail.clear();
      out.add(block);
    }
  }
}
