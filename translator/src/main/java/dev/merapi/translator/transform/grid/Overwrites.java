package dev.merapi.translator.transform.grid;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.BitSet;
import java.util.List;

/**
 * Proves that a group stores to every element of a shared array before anything reads it, by
 * working out the indices of each invocation's first stores.
 */
final class Overwrites {
  private static final long UNKNOWN = Long.MIN_VALUE;

  /** Bounds the work on an index, whose terms may be shared. */
  private static final int MAX_DEPTH = 10;

  private static final int MAX_GROUP = 1024;

  private final Value array;
  private final long length;
  private final int[] groupSize = new int[3];
  private final BitSet stored = new BitSet();

  private Overwrites(GridKernel kernel, Ops.SharedArray allocation) {
    array = allocation.result();
    length = allocation.length().bits();
    for (int axis = 0; axis < 3; axis++) {
      groupSize[axis] = (int) kernel.groupSize(axis).bits();
    }
  }

  static boolean areComplete(GridKernel kernel, Ops.SharedArray allocation) {
    double invocations = 1;
    for (int axis = 0; axis < 3; axis++) {
      invocations *=
          kernel.groupSize(axis).isConstant() ? kernel.groupSize(axis).bits() : Integer.MAX_VALUE;
    }
    // Without a barrier, the last group may be partial, and lack the invocations that would store.
    return kernel.meeting != null
        && allocation.length().isConstant()
        && invocations <= MAX_GROUP
        && new Overwrites(kernel, allocation).completeIn(kernel.dispatch.body().instructions());
  }

  private boolean completeIn(List<Instruction> code) {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    for (int i = 0; i < code.size() && stored.cardinality() < length; i++) {
      Instruction next = code.get(i);
      if (next instanceof Ops.Store store && store.array() == array) {
        mark(store.index(), 1);
      } else if (next instanceof Ops.Wide store
          && store.results().isEmpty()
          && store.array() == array) {
        mark(store.index(), store.elements());
      } else if (uses(next)) {
        return next.opcode().isLoop()
            && !next.operands().contains(array)
            && isUnusedIn(code.subList(i + 1, code.size()))
            && completeIn(next.body().instructions());
      } else if (!next.regions().isEmpty() && summaries.of(next).escapes()) {
        return false;
      }
    }
    return stored.cardinality() == length;
  }

  private boolean uses(Instruction instruction) {
    for (Region region : instruction.regions()) {
      if (!isUnusedIn(region.instructions())) {
        return true;
      }
    }
    return instruction.opcode() != Opcode.LENGTH && instruction.operands().contains(array);
  }

  private boolean isUnusedIn(List<Instruction> code) {
    for (Instruction instruction : code) {
      if (uses(instruction)) {
        return false;
      }
    }
    return true;
  }

  private void mark(Value index, int count) {
    for (int invocation = 0;
        invocation < groupSize[0] * groupSize[1] * groupSize[2];
        invocation++) {
      long first = evaluate(index, invocation, 0);
      if (first == UNKNOWN) {
        return;
      } else if (first >= 0 && first + count <= length) {
        stored.set((int) first, (int) first + count);
      }
    }
  }

  private long evaluate(Value value, int invocation, int depth) {
    Instruction definition = value.definition();
    if (value.isConstant()) {
      return value.bits();
    } else if (definition == null || depth > MAX_DEPTH || value.type() != Type.I32) {
      return UNKNOWN;
    } else if (definition.opcode() == Opcode.LOCAL_INDEX) {
      return invocation;
    } else if (definition.opcode() == Opcode.LOCAL_ID) {
      int axis = ((Ops.Id) definition).axis();
      return invocation
          / (axis > 0 ? groupSize[0] : 1)
          / (axis > 1 ? groupSize[1] : 1)
          % groupSize[axis];
    } else if (!definition.opcode().isArithmetic() || definition.operands().size() != 2) {
      return UNKNOWN;
    }
    long a = evaluate(definition.operand(0), invocation, depth + 1);
    long b = evaluate(definition.operand(1), invocation, depth + 1);
    return a == UNKNOWN || b == UNKNOWN
        ? UNKNOWN
        : Arithmetic.evaluate(definition.opcode(), null, Type.I32, Type.I32, a, b, 0);
  }
}
