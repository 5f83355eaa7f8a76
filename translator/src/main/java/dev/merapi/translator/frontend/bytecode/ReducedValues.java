package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Tells the {@code @Reduce} arrays, and the numbers that may be a partial value of a
 * {@code @Reduce} variable. A helper that takes one must be inlined, since its updates decide the
 * reduction.
 */
final class ReducedValues {
  private final Set<Instruction> reduced = new NodeSet<>();
  private final Set<Instruction> ordinary = new NodeSet<>();

  boolean includeAny(List<Value> values) {
    for (Value value : values) {
      Instruction definition = value.definition();
      if (value.type().isReference()
          ? Aliases.marker(value) != null
          : definition != null && isReduced(definition)) {
        return true;
      }
    }
    return false;
  }

  private boolean isReduced(Instruction start) {
    Set<Instruction> seen = new NodeSet<>();
    Deque<Instruction> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      Instruction next = pending.remove();
      if (next.opcode() == Opcode.REDUCED || reduced.contains(next)) {
        reduced.add(start);
        return true;
      } else if (!ordinary.contains(next) && seen.add(next)) {
        for (Value source : sources(next)) {
          Instruction definition = source.definition();
          if (definition != null && !source.type().isReference()) {
            pending.add(definition);
          }
        }
      }
    }
    ordinary.addAll(seen);
    return false;
  }

  /** What an instruction's results may be made from. Those of a parallel loop are complete. */
  private static List<Value> sources(Instruction instruction) {
    if (instruction.isParallel()) {
      return List.of();
    }
    List<Value> sources = new ArrayList<>(instruction.operands());
    if (!instruction.opcode().isLoop()) {
      for (Region region : instruction.regions()) {
        for (Instruction inner : region.flatten()) {
          sources.addAll(inner.opcode().isTerminator() ? inner.operands() : List.of());
        }
      }
    }
    return sources;
  }
}
