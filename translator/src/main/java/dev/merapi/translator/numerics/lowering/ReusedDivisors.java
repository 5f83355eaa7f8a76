package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.List;
import java.util.Map;

/** Finds the floating-point divisors that are used often enough to pay for their reciprocals. */
final class ReusedDivisors {
  /** A division by a known reciprocal costs less than half of one without. */
  private static final int ENOUGH_USES = 3;

  private final Map<Value, Integer> loopDepths = new NodeMap<>();
  private final Map<Value, Integer> uses = new NodeMap<>();

  ReusedDivisors(Region body) {
    if (body.contains(Opcode.DIV)) {
      walk(body, 0);
    }
  }

  boolean contains(Value value) {
    return uses.getOrDefault(value, 0) >= ENOUGH_USES;
  }

  private void walk(Region region, int depth) {
    define(region.parameters(), depth);
    for (Instruction instruction : region.instructions()) {
      if (isExactDivision(instruction)) {
        Value divisor = instruction.operand(1);
        boolean invariant = loopDepths.getOrDefault(divisor, depth) < depth;
        uses.put(divisor, uses.getOrDefault(divisor, 0) + (invariant ? ENOUGH_USES : 1));
      }
      for (Region inner : instruction.regions()) {
        walk(inner, instruction.opcode().isLoop() ? depth + 1 : depth);
      }
      define(instruction.results(), depth);
    }
  }

  private static boolean isExactDivision(Instruction instruction) {
    return instruction.opcode() == Opcode.DIV
        && instruction.result().type().isFloating()
        && !instruction.position().fastMath();
  }

  private void define(List<Value> values, int depth) {
    for (Value value : values) {
      if (value.type().isFloating()) {
        loopDepths.put(value, depth);
      }
    }
  }
}
