package dev.merapi.translator.frontend.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Cuts a method into basic blocks of at most two successors. Jumps to jumps are followed, a switch
 * becomes a balanced tree of tests, and every return leads to one empty exit block. A block in a
 * try is entered through an empty one for each of its handlers, which leads to that too.
 */
final class BlockSplitter {
  private final MethodCode code;
  private final List<TryCatchBlockNode> tries;
  private final BitSet leaders = new BitSet();
  private final BasicBlock[] blocks;
  private final List<BasicBlock> unlinked = new ArrayList<>();
  final BasicBlock entry = new BasicBlock(0, 0);
  final BasicBlock exit;

  BlockSplitter(MethodCode code, List<TryCatchBlockNode> tries) {
    this.code = code;
    this.tries = tries;
    blocks = new BasicBlock[code.size()];
    exit = new BasicBlock(code.size(), code.size());
    findLeaders();
    entry.successors.add(blockAt(0));
    while (!unlinked.isEmpty()) {
      link(unlinked.remove(unlinked.size() - 1));
    }
  }

  private void findLeaders() {
    for (int index = 0; index < code.size(); index++) {
      List<LabelNode> targets = targets(code.at(index));
      for (LabelNode target : targets) {
        leaders.set(code.indexOf(target));
      }
      int opcode = code.opcode(index);
      if (!targets.isEmpty() || isReturn(opcode) || opcode == Opcodes.ATHROW) {
        leaders.set(index + 1);
      }
    }
    for (TryCatchBlockNode block : tries) {
      for (LabelNode label : List.of(block.start, block.end, block.handler)) {
        leaders.set(code.indexOf(label));
      }
    }
    leaders.set(code.size());
  }

  /** Where an instruction jumps to. The default of a switch comes last. */
  static List<LabelNode> targets(AbstractInsnNode node) {
    if (node instanceof JumpInsnNode jump) {
      return List.of(jump.label);
    } else if (node instanceof TableSwitchInsnNode table) {
      return append(table.labels, table.dflt);
    } else if (node instanceof LookupSwitchInsnNode lookup) {
      return append(lookup.labels, lookup.dflt);
    }
    return List.of();
  }

  private static List<LabelNode> append(List<LabelNode> cases, LabelNode otherwise) {
    List<LabelNode> all = new ArrayList<>(cases);
    all.add(otherwise);
    return all;
  }

  static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  private BasicBlock blockAt(int target) {
    int index = target;
    // The bound ends the walk in a loop that consists of nothing but jumps.
    for (int hops = 0; hops < blocks.length && code.opcode(index) == Opcodes.GOTO; hops++) {
      index = code.indexOf(((JumpInsnNode) code.at(index)).label);
    }
    if (blocks[index] == null) {
      blocks[index] = new BasicBlock(index, leaders.nextSetBit(index + 1));
      unlinked.add(blocks[index]);
      addWaysToHandlers(index);
    }
    return blocks[index];
  }

  private void addWaysToHandlers(int index) {
    for (TryCatchBlockNode block : tries) {
      int handler = code.indexOf(block.handler);
      if (code.indexOf(block.start) <= index
          && index < Math.min(code.indexOf(block.end), handler)) {
        BasicBlock fork = new BasicBlock(index, index);
        fork.successors.addAll(List.of(blocks[index], blockAt(handler)));
        blockAt(handler).isHandler = true;
        blocks[index] = fork;
      }
    }
  }

  private void link(BasicBlock block) {
    int index = block.end - 1;
    AbstractInsnNode last = code.at(index);
    int opcode = last.getOpcode();
    if (opcode == Opcodes.JSR || opcode == Opcodes.RET) {
      throw new UnstructuredException(UnstructuredException.Reason.UNSTRUCTURED, index);
    } else if (last instanceof JumpInsnNode jump) {
      block.end--;
      if (opcode != Opcodes.GOTO) {
        block.condition =
            new JumpCondition.Test(opcode, takeComparison(block, opcode), index).negated();
        block.successors.add(blockAt(index + 1));
      }
      block.successors.add(blockAt(code.indexOf(jump.label)));
    } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
      block.end--;
      block.successors.add(expandSwitch(last, index));
    } else if (isReturn(opcode)) {
      block.successors.add(exit);
    } else if (opcode != Opcodes.ATHROW) {
      block.successors.add(blockAt(block.end));
    }
  }

  private int takeComparison(BasicBlock block, int jump) {
    int opcode = block.end > block.start ? code.opcode(block.end - 1) : 0;
    if (jump > Opcodes.IFLE || opcode < Opcodes.LCMP || opcode > Opcodes.DCMPG) {
      return 0;
    }
    block.end--;
    return opcode;
  }

  private record Case(BasicBlock target, List<Integer> keys) {}

  private BasicBlock expandSwitch(AbstractInsnNode node, int index) {
    List<LabelNode> labels = targets(node);
    BasicBlock otherwise = blockAt(code.indexOf(labels.get(labels.size() - 1)));
    Map<BasicBlock, Case> cases = new LinkedHashMap<>();
    for (int i = 0; i < labels.size() - 1; i++) {
      BasicBlock target = blockAt(code.indexOf(labels.get(i)));
      if (target != otherwise) {
        cases.putIfAbsent(target, new Case(target, new ArrayList<>()));
        int key =
            node instanceof TableSwitchInsnNode table
                ? table.min + i
                : ((LookupSwitchInsnNode) node).keys.get(i);
        Objects.requireNonNull(cases.get(target)).keys.add(key);
      }
    }
    cases.put(otherwise, new Case(otherwise, List.of()));
    return decide(new ArrayList<>(cases.values()), index);
  }

  /** Halves the targets, not the keys, so that each target is reached from one test only. */
  private BasicBlock decide(List<Case> cases, int index) {
    if (cases.size() == 1) {
      return cases.get(0).target;
    }
    List<Case> left = cases.subList(0, cases.size() / 2);
    List<Integer> keys = new ArrayList<>();
    for (Case each : left) {
      keys.addAll(each.keys);
    }
    int[] sorted = new int[keys.size()];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = keys.get(i);
    }
    Arrays.sort(sorted);
    BasicBlock test = new BasicBlock(index, index);
    test.condition = new JumpCondition.Keys(code.keySlot(), sorted, true);
    test.successors.add(decide(left, index));
    test.successors.add(decide(cases.subList(left.size(), cases.size()), index));
    return test;
  }
}
