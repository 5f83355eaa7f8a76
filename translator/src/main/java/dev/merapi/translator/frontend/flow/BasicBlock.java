package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of instructions without jumps, and what the analyses have found out about it. */
public final class BasicBlock {
  final int start;
  int end;

  /**
   * None after a throw; with a condition, the target when it holds and then the other. With no
   * condition, a second successor is a handler to which a fault in the first may jump.
   */
  final List<BasicBlock> successors = new ArrayList<>(2);

  @Nullable JumpCondition condition;

  /** The predecessors, leaving out back edges. */
  final List<BasicBlock> predecessors = new ArrayList<>(2);

  /** The place in reverse postorder. */
  int order;

  BasicBlock dominator = this;

  /** The loop of which this is the header. */
  @Nullable NaturalLoop loop;

  boolean isHandler;

  final BitSet live = new BitSet();

  BasicBlock(int start, int end) {
    this.start = start;
    this.end = end;
  }

  /** The index of the first instruction. */
  public int start() {
    return start;
  }

  /** The index after the last instruction, which leaves out the jump that ends the block. */
  public int end() {
    return end;
  }

  /** Whether an exception handler starts here. */
  public boolean isHandler() {
    return isHandler;
  }

  /** Whether a local variable may be read, from the start of this block, before it is written. */
  public boolean isLive(int slot) {
    return live.get(slot);
  }

  /** Exchanges the two successors, and negates the condition to match. */
  void invert() {
    if (condition != null) {
      condition = condition.negated();
      successors.add(successors.remove(0));
    }
  }
}
