package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How often some code, at any depth, takes each value as an operand. */
public final class UseCounts {
  private final Map<Value, Integer> counts = new NodeMap<>();

  public UseCounts(List<Instruction> code) {
    for (Instruction instruction : new Region(List.of(), code).flatten()) {
      for (Value operand : instruction.operands()) {
        counts.put(operand, of(operand) + 1);
      }
    }
  }

  public int of(Value value) {
    return counts.getOrDefault(value, 0);
  }

  public Set<Value> values() {
    return counts.keySet();
  }
}
