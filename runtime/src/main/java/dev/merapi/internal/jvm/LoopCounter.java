package dev.merapi.internal.jvm;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/**
 * The parts of a loop of the form {@code for (...; counter test bound; counter += step)}.
 *
 * @param exit the jump that ends the loop
 * @param bound the code that pushes the bound, or none if that is zero
 * @param step the code that pushes the step
 * @param descends whether the step is subtracted
 */
record LoopCounter(
    int counter,
    boolean isLong,
    JumpTest test,
    JumpInsnNode exit,
    List<AbstractInsnNode> bound,
    List<AbstractInsnNode> step,
    boolean descends) {

  /** Returns the parts of a loop, or null if it has another form. */
  static @Nullable LoopCounter of(BytecodeLoop loop, ValueConsumers uses) {
    List<AbstractInsnNode> code = loop.instructions();
    AbstractInsnNode first = code.get(0);
    AbstractInsnNode comparison = uses.consumer(first);
    boolean isLong = first.getOpcode() == Opcodes.LLOAD;
    if (comparison == null
        || BytecodeLoop.loaded(first) < 0
        || isLong != (comparison.getOpcode() == Opcodes.LCMP)
        || loop.last().getOpcode() != Opcodes.GOTO) {
      return null;
    }
    AbstractInsnNode exit = isLong ? uses.consumer(comparison) : comparison;
    JumpTest test = JumpTest.onFallingThrough(exit);
    int counter = BytecodeLoop.loaded(first);
    AbstractInsnNode update = code.get(code.size() - 2);
    if (test == null
        || !(exit instanceof JumpInsnNode jump)
        || loop.contains(jump.label)
        || !loop.stores(counter).equals(List.of(update))) {
      return null;
    }
    List<AbstractInsnNode> bound = code.subList(1, code.indexOf(comparison));
    if (!isInvariant(bound, loop)) {
      return null;
    }
    if (update instanceof IincInsnNode increment) {
      return new LoopCounter(
          counter, false, test, jump, bound, List.of(new LdcInsnNode(increment.incr)), false);
    }
    AbstractInsnNode sum = code.get(code.size() - 3);
    AbstractInsnNode old = uses.source(sum, 0);
    boolean descends = sum.getOpcode() == Opcodes.ISUB || sum.getOpcode() == Opcodes.LSUB;
    boolean ascends = sum.getOpcode() == Opcodes.IADD || sum.getOpcode() == Opcodes.LADD;
    if (!(ascends || descends) || old == null || BytecodeLoop.loaded(old) != counter) {
      return null;
    }
    List<AbstractInsnNode> step = code.subList(code.indexOf(old) + 1, code.size() - 3);
    return isInvariant(step, loop)
        ? new LoopCounter(counter, isLong, test, jump, bound, step, descends)
        : null;
  }

  private static boolean isInvariant(List<AbstractInsnNode> expression, BytecodeLoop loop) {
    for (AbstractInsnNode instruction : expression) {
      int local = BytecodeLoop.loaded(instruction);
      if (!BytecodeLoop.targets(instruction).isEmpty()
          || BytecodeLoop.written(instruction) >= 0
          || local >= 0 && !loop.stores(local).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
