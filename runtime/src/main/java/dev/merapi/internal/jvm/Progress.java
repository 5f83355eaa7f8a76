package dev.merapi.internal.jvm;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * How far an invocation of a grid kernel has come: the calls and loops that it is inside, outermost
 * first, each as its place in the bytecode, and each loop followed by its iteration.
 *
 * <p>Lanes with equal progress are at the same execution of the same operation. Always running the
 * lanes that are furthest behind makes them rejoin as early as they can, which is what Vulkan calls
 * maximal reconvergence.
 */
public final class Progress {
  private static final String NAME = Type.getInternalName(Progress.class);
  private static final ThreadLocal<Progress> CURRENT = ThreadLocal.withInitial(Progress::new);

  private int[] path = new int[16];
  private int length;

  /** Edits a method so that it records its progress. */
  static void instrument(MethodNode method) {
    InsnList code = method.instructions;
    int progress = method.maxLocals;
    List<BytecodeLoop> loops = BytecodeLoop.in(method);
    Map<AbstractInsnNode, InsnList> additions = new HashMap<>();
    for (AbstractInsnNode instruction : code) {
      int opcode = instruction.getOpcode();
      int depth = 2 * (int) loops.stream().filter(loop -> loop.contains(instruction)).count();
      if (loops.stream().anyMatch(loop -> loop.header() == instruction)) {
        additions.put(
            instruction, record("iterate", progress, depth - 2, code.indexOf(instruction)));
      } else if (instruction instanceof MethodInsnNode call
          && !call.owner.startsWith("java/lang/Math")) {
        additions.put(instruction, record("call", progress, depth, code.indexOf(instruction)));
      } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        additions.put(instruction, record("leave", progress, 0));
      }
    }
    additions.forEach(
        (instruction, addition) ->
            code.insertBefore(
                instruction instanceof LabelNode ? instruction.getNext() : instruction, addition));
    MethodNode entry = new MethodNode();
    entry.visitMethodInsn(Opcodes.INVOKESTATIC, NAME, "current", "()L" + NAME + ";", false);
    entry.visitInsn(Opcodes.DUP);
    entry.visitVarInsn(Opcodes.ASTORE, progress);
    entry.visitMethodInsn(Opcodes.INVOKEVIRTUAL, NAME, "length", "()I", false);
    entry.visitVarInsn(Opcodes.ISTORE, progress + 1);
    code.insert(entry.instructions);
  }

  private static InsnList record(String event, int progress, int depth, int... place) {
    MethodNode code = new MethodNode();
    code.visitVarInsn(Opcodes.ALOAD, progress);
    code.visitVarInsn(Opcodes.ILOAD, progress + 1);
    code.visitLdcInsn(depth);
    code.visitInsn(Opcodes.IADD);
    Arrays.stream(place).forEach(code::visitLdcInsn);
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, NAME, event, "(I" + "I".repeat(place.length) + ")V", false);
    return code.instructions;
  }

  /** Returns the progress of the invocation that this thread runs. */
  public static Progress current() {
    return CURRENT.get();
  }

  /** Returns the depth at which a method that is entered now records. */
  public int length() {
    return length;
  }

  /** Records a call. */
  public void call(int depth, int place) {
    cut(depth + 1);
    path[depth] = place;
  }

  /** Records the start of an iteration. */
  public void iterate(int depth, int header) {
    int iteration = depth + 1 < length && path[depth] == header ? path[depth + 1] + 1 : 0;
    cut(depth + 2);
    path[depth] = header;
    path[depth + 1] = iteration;
  }

  /** Records a return. */
  public void leave(int depth) {
    length = depth;
  }

  int compareTo(Progress other) {
    return Arrays.compare(path, 0, length, other.path, 0, other.length);
  }

  private void cut(int newLength) {
    if (newLength > path.length) {
      path = Arrays.copyOf(path, 2 * newLength);
    }
    length = newLength;
  }
}
