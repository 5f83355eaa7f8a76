package dev.merapi.translator.frontend.flow;

import java.util.Arrays;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.JumpInsnNode;

/**
 * Finds the code that the source may have had inside the loop that it follows. These compile alike:
 *
 * <pre>{@code
 * do { a(); } while (!c); b(); return;
 * while (true) { a(); if (c) { b(); return; } }
 * }</pre>
 *
 * <p>They differ only in which lanes of a subgroup run {@code b()} together.
 */
public final class OpenLoops {
  /** What {@link #headers} gives for code whose place is clear. */
  public static final int NONE = -1;

  private OpenLoops() {}

  /** For each instruction, where the loop starts that it may be inside, or {@link #NONE}. */
  public static int[] headers(MethodCode code) {
    int[] headers = new int[code.size() + 1];
    Arrays.fill(headers, NONE);
    int[] lastJumpTo = new int[code.size() + 1];
    int[] firstJumpTo = new int[code.size() + 1];
    Arrays.fill(firstJumpTo, code.size());
    for (int index = 0; index < code.size(); index++) {
      if (target(code, index) != NONE) {
        lastJumpTo[target(code, index)] = index;
        firstJumpTo[target(code, index)] = Math.min(index, firstJumpTo[target(code, index)]);
      }
    }
    for (int index = 0; index < code.size(); index++) {
      int header = target(code, index);
      if (header != NONE
          && header <= index
          && lastJumpTo[header] == index
          && code.opcode(index) != Opcodes.GOTO) {
        Arrays.fill(headers, index + 1, end(code, index + 1, firstJumpTo), header);
      }
    }
    return headers;
  }

  /**
   * Where the code from {@code start} has returned or broken out, or {@code start} if it joins
   * other code instead.
   */
  private static int end(MethodCode code, int start, int[] firstJumpTo) {
    int reach = start;
    for (int index = start; index < code.size() && firstJumpTo[index] >= start; index++) {
      int opcode = code.opcode(index);
      boolean returns =
          (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) || opcode == Opcodes.ATHROW;
      if (reach <= index && (returns || opcode == Opcodes.GOTO)) {
        return returns || target(code, index) > index ? index : start;
      }
      reach = Math.max(reach, target(code, index));
    }
    return start;
  }

  private static int target(MethodCode code, int index) {
    return code.at(index) instanceof JumpInsnNode jump ? code.indexOf(jump.label) : NONE;
  }
}
