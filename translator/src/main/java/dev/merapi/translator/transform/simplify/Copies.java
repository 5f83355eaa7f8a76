package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the joins that always hold one earlier value, such as a carried one that never changes. */
final class Copies {
  private final ValueFlow flow;
  private final Map<Value, Value> originals = new NodeMap<>();
  private final Set<Value> changing = new NodeSet<>();

  /** The order in which instructions begin. */
  private final Map<Instruction, Integer> order;

  Copies(Function function) {
    flow = new ValueFlow(function.body());
    order = new NodeMap<>(function.body().size());
    for (Instruction instruction : function.body().flatten()) {
      order.put(instruction, order.size());
    }
    // Each sweep takes every carried value not yet seen to change for a copy of its initial value.
    boolean settled = false;
    while (!settled) {
      for (Value join : flow.joins()) {
        originals.put(join, guess(join));
      }
      settled = true;
      for (Value join : flow.joins()) {
        if (join.definition() == null && !agree(join, original(join)) && changing.add(join)) {
          settled = false;
        }
      }
    }
  }

  /** The earliest value that this one always equals. */
  Value original(Value value) {
    return originals.getOrDefault(value, value);
  }

  private Value guess(Value join) {
    Value first = original(flow.sources(join).get(0));
    boolean copy = join.definition() == null ? !changing.contains(join) : agree(join, first);
    return copy && isVisible(first, join) ? first : join;
  }

  private boolean agree(Value join, Value expected) {
    for (Value source : flow.sources(join)) {
      if (!original(source).equals(expected)) {
        return false;
      }
    }
    return true;
  }

  private boolean isVisible(Value value, Value join) {
    Instruction construct = Objects.requireNonNull(flow.owner(join));
    Instruction owner = flow.owner(value);
    return construct.opcode() != Opcode.PARALLEL
        && (owner == null || order.getOrDefault(owner, 0) < order.getOrDefault(construct, 0));
  }
}
