package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The instructions of a method as an array, without labels, line marks and coverage probes. A store
 * to one extra local variable comes before each switch, so that its key can be tested many times.
 */
public final class MethodCode {
  private final List<AbstractInsnNode> instructions = new ArrayList<>();
  private final Map<LabelNode, Integer> labels = new HashMap<>();
  private final int[] lines;
  private final int keySlot;

  /** Lists a method's instructions. */
  public MethodCode(MethodNode method) {
    CoverageProbes.strip(method);
    keySlot = method.maxLocals;
    lines = new int[2 * method.instructions.size() + 1];
    int line = 0;
    for (AbstractInsnNode node : method.instructions) {
      int opcode = node.getOpcode();
      if (node instanceof LabelNode label) {
        labels.put(label, size());
      } else if (node instanceof LineNumberNode mark) {
        line = mark.line;
      } else if (opcode > Opcodes.NOP) {
        if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
          add(new VarInsnNode(Opcodes.ISTORE, keySlot), line);
        }
        add(node, line);
      }
    }
    lines[size()] = line;
  }

  private void add(AbstractInsnNode node, int line) {
    lines[size()] = line;
    instructions.add(node);
  }

  public int size() {
    return instructions.size();
  }

  public AbstractInsnNode at(int index) {
    return instructions.get(index);
  }

  /** The opcode at an index, or -1 outside the method. */
  public int opcode(int index) {
    return index < 0 || index >= size() ? -1 : at(index).getOpcode();
  }

  /** The source line of an instruction, or 0 if the class file does not tell. */
  public int line(int index) {
    return lines[index];
  }

  /** The number of local variables. */
  public int slots() {
    return keySlot + 1;
  }

  /** The index of the instruction that follows a label. */
  public int indexOf(LabelNode label) {
    return labels.getOrDefault(label, size());
  }

  int keySlot() {
    return keySlot;
  }

  /** The local variable that an instruction reads, or -1. */
  public int slotRead(int index) {
    return slot(index, Opcodes.ILOAD, Opcodes.ALOAD);
  }

  /** The local variable that an instruction writes, or -1. */
  public int slotWritten(int index) {
    return slot(index, Opcodes.ISTORE, Opcodes.ASTORE);
  }

  /**
   * The store that gave an effectively final variable its value, or -1 if that depends on the path.
   *
   * @param from the first of some instructions that must each push a variable, up to {@code to}
   * @param operand which of those pushes the variable in question
   */
  public int declaration(int from, int to, int operand) {
    for (int index = from; index < to; index++) {
      if (slotRead(index) < 0) {
        return -1;
      }
    }
    int store = from;
    while (store >= 0 && slotWritten(store) != slotRead(from + operand)) {
      store--;
    }
    for (int index = 0; index < store; index++) {
      for (LabelNode target : BlockSplitter.targets(at(index))) {
        if (indexOf(target) >= store && indexOf(target) <= to) {
          return -1;
        }
      }
    }
    return store;
  }

  private int slot(int index, int firstOpcode, int lastOpcode) {
    int opcode = opcode(index);
    if (opcode == Opcodes.IINC) {
      return ((IincInsnNode) at(index)).var;
    }
    return opcode >= firstOpcode && opcode <= lastOpcode ? ((VarInsnNode) at(index)).var : -1;
  }
}
