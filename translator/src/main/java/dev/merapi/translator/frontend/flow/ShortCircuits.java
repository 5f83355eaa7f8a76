package dev.merapi.translator.frontend.flow;

import dev.merapi.translator.ir.attribute.LoopMark;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Folds the tests of {@code &&} and {@code ||} back into one condition, so that the code they guard
 * has one predecessor and needs no jump to reach it.
 *
 * <p>The test that ends a loop stays on its own, since a counted loop is recognised by it. That of
 * a parallel loop does take its other parts, which tells them from a {@code break}.
 */
final class ShortCircuits {
  private ShortCircuits() {}

  /** Returns whether the graph changed, and so needs to be analysed again. */
  static boolean fold(FlowGraph graph, MethodCode code) {
    int[] entries = new int[graph.blocks.size()];
    for (BasicBlock block : graph.blocks) {
      for (BasicBlock successor : block.successors) {
        entries[successor.order]++;
      }
    }
    boolean changed = false;
    for (int i = graph.blocks.size() - 1; i >= 0; i--) {
      BasicBlock block = graph.blocks.get(i);
      while (absorb(block, 0, entries, code) || absorb(block, 1, entries, code)) {
        changed = true;
      }
    }
    return changed;
  }

  /** Makes one successor part of a block's condition, if both can go on to the other successor. */
  private static boolean absorb(BasicBlock first, int side, int[] entries, MethodCode code) {
    if (first.condition == null || first.condition instanceof JumpCondition.Keys) {
      return false;
    }
    BasicBlock second = first.successors.get(side);
    BasicBlock shared = first.successors.get(1 - side);
    if (second.condition == null
        || entries[second.order] != 1
        || !second.successors.contains(shared)
        || first.loop != null
            && !first.loop.members.contains(shared)
            && !isBound(first.loop, second, code)
        || !isExpression(second, code)) {
      return false;
    }
    if (second.successors.get(1 - side) != shared) {
      second.invert();
    }
    first.condition =
        new JumpCondition.ShortCircuit(first.condition, side == 0, second, second.condition);
    first.successors.set(side, second.successors.get(side));
    entries[shared.order]--;
    return true;
  }

  /**
   * Whether a test that leaves a loop is part of its condition: a break takes a jump of its own.
   */
  private static boolean isBound(NaturalLoop loop, BasicBlock test, MethodCode code) {
    JumpCondition last = test.condition;
    while (last instanceof JumpCondition.ShortCircuit both) {
      last = both.second();
    }
    return loop.mark != LoopMark.SERIAL
        && last instanceof JumpCondition.Test jump
        && code.opcode(jump.index() + 1) != Opcodes.GOTO;
  }

  private static boolean isExpression(BasicBlock block, MethodCode code) {
    for (int index = block.start; index < block.end; index++) {
      int opcode = code.opcode(index);
      if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.SASTORE
          || opcode == Opcodes.IINC
          || opcode == Opcodes.PUTFIELD
          || opcode == Opcodes.PUTSTATIC
          || code.at(index) instanceof MethodInsnNode call && call.desc.endsWith(")V")) {
        return false;
      }
    }
    return true;
  }
}
