package dev.merapi.translator.frontend.flow;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Removes JaCoCo's instrumentation. It fetches an array of probes into a local variable of its own
 * when a method starts, and uses that variable only in {@code probes[n] = true}.
 */
final class CoverageProbes {
  private static final int PROBE_LENGTH = 4;

  private CoverageProbes() {}

  static void strip(MethodNode method) {
    AbstractInsnNode node = method.instructions.getFirst();
    while (node != null && node.getOpcode() < 0) {
      node = node.getNext();
    }
    if (!fetchesProbes(node)) {
      return;
    }
    while (node != null && node.getOpcode() != Opcodes.ASTORE) {
      node = remove(method, node, 1);
    }
    if (!(node instanceof VarInsnNode probes)) {
      return;
    }
    node = remove(method, node, 1);
    while (node != null) {
      boolean isProbe = node instanceof VarInsnNode load && load.var == probes.var;
      node = isProbe ? remove(method, node, PROBE_LENGTH) : node.getNext();
    }
  }

  private static boolean fetchesProbes(@Nullable AbstractInsnNode node) {
    return node instanceof MethodInsnNode call && call.name.equals("$jacocoInit")
        || node instanceof LdcInsnNode load
            && load.cst instanceof ConstantDynamic constant
            && constant.getName().equals("$jacocoData");
  }

  /** Removes some instructions, and returns the one after them. */
  private static @Nullable AbstractInsnNode remove(
      MethodNode method, AbstractInsnNode first, int count) {
    AbstractInsnNode node = first;
    for (int i = 0; i < count && node != null; i++) {
      AbstractInsnNode next = node.getNext();
      method.instructions.remove(node);
      node = next;
    }
    return node;
  }
}
