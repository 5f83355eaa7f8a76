package dev.merapi.translator.frontend.flow;

import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Finds the loop to which each {@code @Parallel} variable belongs, and marks it. */
final class ParallelMarks {
  private final FlowGraph graph;
  private final MethodCode code;
  private final Variables variables;

  ParallelMarks(FlowGraph graph, MethodCode code, Variables variables) {
    this.graph = graph;
    this.code = code;
    this.variables = variables;
  }

  void apply() {
    List<Variables.Range> unmatched = new ArrayList<>();
    for (Variables.Counter counter : variables.counters) {
      Variables.Range range = counter.range();
      NaturalLoop counted = firstLoopIn(range, true);
      NaturalLoop iterated = iteratedBy(range, counted != null);
      NaturalLoop loop = iterated != null ? iterated : counted;
      if (loop != null) {
        loop.mark = counter.mark();
      } else {
        unmatched.add(range);
      }
    }
    for (Variables.Range range : unmatched) {
      // In `for (@Parallel int i = 0, n = a.length; ...)` the annotation is on n too.
      NaturalLoop first = firstLoopIn(range, false);
      if (first == null || first.mark == LoopMark.SERIAL || first.end + 1 < range.end()) {
        throw new UnstructuredException(
            UnstructuredException.Reason.MISPLACED_MARK, Math.max(0, range.start() - 1));
      }
    }
  }

  private @Nullable NaturalLoop firstLoopIn(Variables.Range range, boolean mustAssign) {
    for (NaturalLoop loop : graph.loops) {
      if (range.covers(loop.start) && (!mustAssign || loop.assigns(range.slot()))) {
        return loop;
      }
    }
    return null;
  }

  /**
   * The for-each loop over an array whose element the variable is.
   *
   * @param counts whether the variable also changes in a loop of its own
   */
  private @Nullable NaturalLoop iteratedBy(Variables.Range range, boolean counts) {
    for (NaturalLoop loop : graph.loops) {
      BasicBlock header = loop.header;
      int index = code.slotRead(header.start);
      if (header.end - header.start != 2 || !startsOverArray(header, index)) {
        continue;
      }
      for (BasicBlock body : header.successors) {
        if (loop.members.contains(body) && loadsElement(body.start, index, range)) {
          // The same instructions could be `for (int j...) for (@Parallel int i = a[j]; ...)`.
          boolean hidden = variables.name(index, header.start) == null && reads(loop, index) == 3;
          return !counts || hidden ? loop : null;
        }
      }
    }
    return null;
  }

  /** Whether a loop is entered by {@code copy = array; length = copy.length; index = 0}. */
  private boolean startsOverArray(BasicBlock header, int index) {
    int end = header.predecessors.get(0).end;
    return code.slotWritten(end - 1) == index
        && code.opcode(end - 2) == Opcodes.ICONST_0
        && code.opcode(end - 4) == Opcodes.ARRAYLENGTH
        && (code.opcode(end - 5) == Opcodes.ASTORE || code.opcode(end - 6) == Opcodes.ASTORE);
  }

  /** Whether code starts with {@code variable = copy[index]}, converted or not. */
  private boolean loadsElement(int start, int index, Variables.Range range) {
    int load = code.opcode(start + 2);
    if (code.opcode(start) != Opcodes.ALOAD
        || code.slotRead(start + 1) != index
        || load < Opcodes.IALOAD
        || load > Opcodes.SALOAD) {
      return false;
    }
    int store = start + 3;
    while (store < range.start() && code.slotWritten(store) < 0 && code.slotRead(store) < 0) {
      store++;
    }
    return store == range.start() - 1 && code.slotWritten(store) == range.slot();
  }

  private int reads(NaturalLoop loop, int slot) {
    int count = 0;
    for (int index = loop.start; index < loop.end; index++) {
      count += code.slotRead(index) == slot ? 1 : 0;
    }
    return count;
  }
}
