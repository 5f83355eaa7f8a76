package dev.merapi.translator.frontend.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** The reachable blocks of a method, with their order, dominators and loops. */
final class FlowGraph {
  /** In reverse postorder, which follows the order of the bytecode where it has a choice. */
  final List<BasicBlock> blocks = new ArrayList<>();

  /** Outer loops come before those that they contain. */
  final List<NaturalLoop> loops = new ArrayList<>();

  FlowGraph(BasicBlock entry) {
    order(entry);
    findDominators();
    findLoops();
  }

  /** Orders the blocks again after some have been folded into conditions. The loops stay. */
  void update() {
    BasicBlock entry = blocks.get(0);
    blocks.clear();
    order(entry);
    findDominators();
  }

  static boolean isBackEdge(BasicBlock from, BasicBlock to) {
    return to.order <= from.order;
  }

  private void order(BasicBlock entry) {
    Set<BasicBlock> seen = new HashSet<>(Set.of(entry));
    Deque<BasicBlock> path = new ArrayDeque<>(List.of(entry));
    while (!path.isEmpty()) {
      BasicBlock latest = null;
      for (BasicBlock successor : path.getLast().successors) {
        if (!seen.contains(successor) && (latest == null || successor.start > latest.start)) {
          latest = successor;
        }
      }
      if (latest == null) {
        blocks.add(path.removeLast());
      } else {
        seen.add(latest);
        path.addLast(latest);
      }
    }
    Collections.reverse(blocks);
    for (int i = 0; i < blocks.size(); i++) {
      BasicBlock block = blocks.get(i);
      block.order = i;
      block.predecessors.clear();
    }
  }

  /** One pass over the forward edges is enough, since a graph that needs more is refused. */
  private void findDominators() {
    for (BasicBlock block : blocks) {
      for (BasicBlock successor : block.successors) {
        if (!isBackEdge(block, successor)) {
          successor.dominator =
              successor.predecessors.isEmpty()
                  ? block
                  : commonDominator(block, successor.dominator);
          successor.predecessors.add(block);
        }
      }
    }
  }

  private static BasicBlock commonDominator(BasicBlock first, BasicBlock second) {
    BasicBlock a = first;
    BasicBlock b = second;
    while (a != b) {
      if (a.order > b.order) {
        a = a.dominator;
      } else {
        b = b.dominator;
      }
    }
    return a;
  }

  private void findLoops() {
    for (BasicBlock block : blocks) {
      for (BasicBlock header : block.successors) {
        if (isBackEdge(block, header)) {
          if (commonDominator(block, header) != header) {
            throw new UnstructuredException(UnstructuredException.Reason.UNSTRUCTURED, block.end);
          }
          if (header.loop == null) {
            header.loop = new NaturalLoop(header);
          }
          header.loop.latches.add(block);
        }
      }
    }
    for (BasicBlock block : blocks) {
      if (block.loop != null) {
        loops.add(block.loop);
        collectMembers(block.loop);
      }
    }
  }

  private static void collectMembers(NaturalLoop loop) {
    Deque<BasicBlock> pending = new ArrayDeque<>(loop.latches);
    while (!pending.isEmpty()) {
      BasicBlock block = pending.removeLast();
      if (loop.add(block)) {
        pending.addAll(block.predecessors);
        if (block.loop != null) {
          pending.addAll(block.loop.latches);
        }
      }
    }
  }

  /** Finds the local variables that are live at each block and assigned in each loop. */
  void analyseLocals(MethodCode code) {
    BitSet[] written = new BitSet[blocks.size()];
    for (BasicBlock block : blocks) {
      written[block.order] = scan(code, block);
    }
    for (NaturalLoop loop : loops) {
      for (BasicBlock member : loop.members) {
        loop.assigned.or(written[member.order]);
      }
      for (int index = loop.start; index < loop.end; index++) {
        loop.storesReferences |= code.opcode(index) == Opcodes.AASTORE;
      }
    }
    BitSet through = new BitSet();
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = blocks.size() - 1; i >= 0; i--) {
        BasicBlock block = blocks.get(i);
        through.clear();
        for (BasicBlock successor : block.successors) {
          through.or(successor.live);
        }
        through.andNot(written[i]);
        through.andNot(block.live);
        changed |= !through.isEmpty();
        block.live.or(through);
      }
    }
  }

  /** Marks as live what a block reads before it writes it, and returns what it writes. */
  private static BitSet scan(MethodCode code, BasicBlock block) {
    BitSet written = new BitSet();
    for (int index = block.start; index < block.end; index++) {
      int read = code.slotRead(index);
      if (read >= 0 && !written.get(read)) {
        block.live.set(read);
      }
      if (code.slotWritten(index) >= 0) {
        written.set(code.slotWritten(index));
      }
    }
    if (block.condition instanceof JumpCondition.Keys keys) {
      block.live.set(keys.slot());
    }
    return written;
  }
}
