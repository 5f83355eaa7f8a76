package dev.merapi.internal.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A loop in bytecode: all from its header to the last jump back there.
 *
 * @param code the list that holds it, whose indices give the order
 */
record BytecodeLoop(InsnList code, LabelNode header, AbstractInsnNode last) {
  /** Returns a method's loops, each before those inside it. */
  static List<BytecodeLoop> in(MethodNode method) {
    InsnList code = method.instructions;
    Map<Integer, BytecodeLoop> byHeader = new TreeMap<>();
    for (AbstractInsnNode instruction : code) {
      for (LabelNode target : targets(instruction)) {
        if (code.indexOf(target) < code.indexOf(instruction)) {
          byHeader.put(code.indexOf(target), new BytecodeLoop(code, target, instruction));
        }
      }
    }
    // An inner loop may end after its outer loop's last jump back, which is then inside it.
    List<BytecodeLoop> loops = new ArrayList<>(byHeader.values());
    for (int outer = loops.size() - 1; outer >= 0; outer--) {
      for (BytecodeLoop inner : loops.subList(outer + 1, loops.size())) {
        if (loops.get(outer).contains(inner.header) && !loops.get(outer).contains(inner.last)) {
          loops.set(outer, new BytecodeLoop(code, loops.get(outer).header, inner.last));
        }
      }
    }
    return loops;
  }

  /** Returns where an instruction may jump to. */
  static List<LabelNode> targets(AbstractInsnNode instruction) {
    List<LabelNode> targets = new ArrayList<>();
    if (instruction instanceof JumpInsnNode jump) {
      targets.add(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      targets.add(table.dflt);
      targets.addAll(table.labels);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      targets.add(lookup.dflt);
      targets.addAll(lookup.labels);
    }
    return targets;
  }

  /** Returns the local that an instruction writes, or -1. */
  static int written(AbstractInsnNode instruction) {
    if (instruction instanceof VarInsnNode store && store.getOpcode() >= Opcodes.ISTORE) {
      return store.var;
    }
    return instruction instanceof IincInsnNode increment ? increment.var : -1;
  }

  /** Returns the local that an instruction pushes, or -1. */
  static int loaded(AbstractInsnNode instruction) {
    return instruction instanceof VarInsnNode load && load.getOpcode() <= Opcodes.ALOAD
        ? load.var
        : -1;
  }

  boolean contains(AbstractInsnNode instruction) {
    int index = code.indexOf(instruction);
    return code.indexOf(header) <= index && index <= code.indexOf(last);
  }

  boolean encloses(BytecodeLoop other) {
    return other.header != header && contains(other.header);
  }

  /** Returns its instructions, without labels, lines and frames. */
  List<AbstractInsnNode> instructions() {
    List<AbstractInsnNode> instructions = new ArrayList<>();
    for (AbstractInsnNode next = header; next != last.getNext(); next = next.getNext()) {
      if (next.getOpcode() >= 0) {
        instructions.add(next);
      }
    }
    return instructions;
  }

  /** Returns the instructions that write a local. */
  List<AbstractInsnNode> stores(int local) {
    return instructions().stream().filter(instruction -> written(instruction) == local).toList();
  }

  /** Returns the instructions that push a local. */
  List<AbstractInsnNode> loads(int local) {
    return instructions().stream().filter(instruction -> loaded(instruction) == local).toList();
  }
}
