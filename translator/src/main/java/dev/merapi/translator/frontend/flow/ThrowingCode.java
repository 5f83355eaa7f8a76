package dev.merapi.translator.frontend.flow;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the instructions of a method from which every path leads to a throw. */
public final class ThrowingCode {
  /** What {@link #throwsAfter} gives for an instruction that the method may return after. */
  public static final int RETURNS = -1;

  private static final int NEVER_ENDS = Integer.MAX_VALUE;

  private ThrowingCode() {}

  /**
   * Gives for each instruction the index of the first throw that it leads to, or {@link #RETURNS}.
   * Parallel loops, and loops without an end, count as returning.
   *
   * @param alwaysThrows picks the calls that are as good as a throw
   */
  public static int[] throwsAfter(
      MethodNode method, MethodCode code, Predicate<AbstractInsnNode> alwaysThrows) {
    Variables variables = new Variables(method, code);
    int[] ends = new int[code.size() + 1];
    Arrays.fill(ends, NEVER_ENDS);
    BitSet last = new BitSet();
    for (int index = 0; index < code.size(); index++) {
      int opcode = code.opcode(index);
      if (BlockSplitter.isReturn(opcode) || variables.hasCounterIn(index, index + 2)) {
        ends[index] = RETURNS;
      } else if (opcode == Opcodes.ATHROW || alwaysThrows.test(code.at(index))) {
        ends[index] = index;
      }
      last.set(index, ends[index] != NEVER_ENDS);
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int index = code.size() - 1; index >= 0; index--) {
        int end = last.get(index) ? ends[index] : leastSuccessor(code, index, ends);
        changed |= end != ends[index];
        ends[index] = end;
      }
    }
    Arrays.setAll(ends, index -> ends[index] == NEVER_ENDS ? RETURNS : ends[index]);
    return ends;
  }

  /** Whether a method has an instruction that returns. */
  public static boolean mayReturn(MethodCode code) {
    for (int index = 0; index < code.size(); index++) {
      if (BlockSplitter.isReturn(code.opcode(index))) {
        return true;
      }
    }
    return false;
  }

  private static int leastSuccessor(MethodCode code, int index, int[] ends) {
    int least = code.opcode(index) == Opcodes.GOTO ? NEVER_ENDS : ends[index + 1];
    for (LabelNode target : BlockSplitter.targets(code.at(index))) {
      least = Math.min(least, ends[code.indexOf(target)]);
    }
    return least;
  }
}
