package dev.merapi.translator.frontend.flow;

import org.objectweb.asm.Opcodes;

/** What decides between the two successors of a block. */
public sealed interface JumpCondition {
  /** The condition that has the same effects and the opposite value. */
  JumpCondition negated();

  /**
   * The test of a conditional jump, which pops its operands.
   *
   * @param comparison the opcode that compares two longs, floats or doubles just before the jump,
   *     and is part of the test; or 0
   * @param index where the jump stands among the method's instructions
   */
  record Test(int opcode, int comparison, int index) implements JumpCondition {
    @Override
    public JumpCondition negated() {
      // Opposite jumps are numbered in pairs, which start at an odd opcode except for the null
      // tests.
      return new Test(
          opcode >= Opcodes.IFNULL ? opcode ^ 1 : ((opcode + 1) ^ 1) - 1, comparison, index);
    }
  }

  /** Whether a switch's key, held in a local variable, is among some ascending keys (or is not). */
  record Keys(int slot, int[] keys, boolean among) implements JumpCondition {
    @Override
    public JumpCondition negated() {
      return new Keys(slot, keys, !among);
    }
  }

  /**
   * {@code first && second} or {@code first || second}.
   *
   * @param code computes the operands of {@code second}, and runs only if that is needed
   */
  record ShortCircuit(JumpCondition first, boolean isAnd, BasicBlock code, JumpCondition second)
      implements JumpCondition {
    @Override
    public JumpCondition negated() {
      return new ShortCircuit(first.negated(), !isAnd, code, second.negated());
    }
  }
}
