package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns a method's tail calls of itself into jumps to its start. The jumps are counted, so that a
 * recursion without an end throws {@link StackOverflowError} as on the JVM, and does not hang.
 */
public final class TailCalls {
  /** More than a JVM's usual stack holds, and less than any driver lets a loop run. */
  private static final int MAX_DEPTH = 60_000;

  private static final String OVERFLOW = "java/lang/StackOverflowError";

  private TailCalls() {}

  /** Edits a method that cannot be overridden, and returns whether it had such calls. */
  public static boolean replace(String owner, MethodNode method) {
    MethodCode code = new MethodCode(method);
    List<AbstractInsnNode> calls = new ArrayList<>();
    for (int index = 0; index < code.size(); index++) {
      if (code.at(index) instanceof MethodInsnNode call
          && call.owner.equals(owner)
          && call.name.equals(method.name)
          && call.desc.equals(method.desc)
          && returnsAt(code, index + 1)
          && !isInTry(method, code, index)) {
        calls.add(call);
      }
    }
    if (calls.isEmpty() || !new Variables(method, code).counters.isEmpty()) {
      return false;
    }
    int depth = method.maxLocals++;
    LabelNode start = new LabelNode();
    for (AbstractInsnNode call : calls) {
      method.instructions.insertBefore(call, restart(method, depth, start));
      method.instructions.remove(call);
    }
    InsnList entry = new InsnList();
    entry.add(new InsnNode(Opcodes.ICONST_0));
    entry.add(new VarInsnNode(Opcodes.ISTORE, depth));
    entry.add(start);
    method.instructions.insertBefore(code.at(0), entry);
    // A loop at the very start must not set the count back.
    for (AbstractInsnNode node = method.instructions.getFirst(); node.getOpcode() < 0; ) {
      AbstractInsnNode next = node.getNext();
      if (node instanceof LabelNode) {
        method.instructions.remove(node);
        method.instructions.insert(start, node);
      }
      node = next;
    }
    return true;
  }

  private static boolean returnsAt(MethodCode code, int start) {
    int index = start;
    while (code.opcode(index) == Opcodes.GOTO
        && code.indexOf(((JumpInsnNode) code.at(index)).label) > index) {
      index = code.indexOf(((JumpInsnNode) code.at(index)).label);
    }
    return BlockSplitter.isReturn(code.opcode(index));
  }

  private static boolean isInTry(MethodNode method, MethodCode code, int index) {
    return method.tryCatchBlocks.stream()
        .anyMatch(block -> code.indexOf(block.start) <= index && index < code.indexOf(block.end));
  }

  /** Moves a call's arguments into the parameters, and jumps. */
  private static InsnList restart(MethodNode method, int depth, LabelNode start) {
    MethodNode code = new MethodNode();
    boolean hasReceiver = (method.access & Opcodes.ACC_STATIC) == 0;
    Type[] parameters = Type.getArgumentTypes(method.desc);
    // ASM counts a receiver in any case.
    int slot = (Type.getArgumentsAndReturnSizes(method.desc) >> 2) - (hasReceiver ? 0 : 1);
    for (int i = parameters.length - 1; i >= 0; i--) {
      slot -= parameters[i].getSize();
      code.visitVarInsn(parameters[i].getOpcode(Opcodes.ISTORE), slot);
    }
    if (hasReceiver) {
      String unary = "(Ljava/lang/Object;)Ljava/lang/Object;";
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, "java/util/Objects", "requireNonNull", unary, false);
      code.visitVarInsn(Opcodes.ASTORE, 0);
    }
    code.visitIincInsn(depth, 1);
    code.visitVarInsn(Opcodes.ILOAD, depth);
    code.visitLdcInsn(MAX_DEPTH);
    LabelNode fits = new LabelNode();
    code.instructions.add(new JumpInsnNode(Opcodes.IF_ICMPLE, fits));
    code.visitTypeInsn(Opcodes.NEW, OVERFLOW);
    code.visitInsn(Opcodes.DUP);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, OVERFLOW, "<init>", "()V", false);
    code.visitInsn(Opcodes.ATHROW);
    code.instructions.add(fits);
    code.instructions.add(new JumpInsnNode(Opcodes.GOTO, start));
    return code.instructions;
  }
}
