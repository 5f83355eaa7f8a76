package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tables in shared memory for the arrays that a nest only accumulates into.
 *
 * @param bytes the shared memory for all of them
 */
public record BinSizes(Schedule.Bins kind, Map<Value, AtomicOperation> arrays, int bytes) {
  private static final int MOST_BYTES = 16 << 10;

  public static BinSizes of(Schedule.Bins kind, LoopNest nest, Target target) {
    int bytes = Math.min(MOST_BYTES, target.sharedBytes() / 2);
    // A smaller cache lets more groups share a multiprocessor, and half of it holds its keys.
    return new BinSizes(
        kind, candidates(nest.body(), target), kind == Schedule.Bins.CACHE ? bytes / 4 : bytes);
  }

  /** How many elements an array's table holds, a power of two. */
  public int capacity(Value array) {
    return Integer.highestOneBit(bytes / arrays.size() / array.type().kind().bytes());
  }

  /** A host condition under which the tables are large enough. */
  Value fit(Builder host) {
    Value fit = Value.TRUE;
    for (Value array : arrays.keySet()) {
      Value needed = kind == Schedule.Bins.COPIES ? host.length(array) : Value.of(2);
      fit = host.and(fit, host.le(needed, Value.of(capacity(array))));
    }
    return fit;
  }

  /** How many elements a group clears and merges, as an i64. */
  public Value elements(Builder host) {
    Value elements = Value.of(0L);
    for (Value array : arrays.keySet()) {
      Value used = kind == Schedule.Bins.COPIES ? host.length(array) : Value.of(capacity(array));
      elements = host.add(elements, host.wide(used));
    }
    return elements;
  }

  /**
   * The host's arrays that are used by one kind of atomic update alone, whose result is dropped.
   */
  private static Map<Value, AtomicOperation> candidates(Region body, Target target) {
    Map<Value, AtomicOperation> arrays = new LinkedHashMap<>();
    if (!body.contains(Opcode.ATOMIC)) {
      return arrays;
    }
    Set<Value> excluded = body.definedValues();
    Set<Value> used = new HashSet<>();
    List<Instruction> instructions = body.flatten();
    instructions.forEach(instruction -> used.addAll(instruction.operands()));
    for (Instruction instruction : instructions) {
      if (instruction instanceof Ops.Atomic atomic && !used.contains(atomic.result())) {
        Value array = atomic.array();
        AtomicOperation operation = atomic.operation();
        int bytes = array.type().kind().bytes();
        boolean supported = bytes == 4 || (bytes == 8 && target.has(Feature.SHARED_INT64_ATOMICS));
        arrays.putIfAbsent(array, operation);
        if (arrays.get(array) != operation
            || !supported
            || operation.compareTo(AtomicOperation.EXCHANGE) >= 0) {
          excluded.add(array);
        }
      } else if (instruction.opcode() != Opcode.LENGTH && instruction.opcode() != Opcode.IS_NULL) {
        excluded.addAll(instruction.operands());
      }
    }
    arrays.keySet().removeAll(excluded);
    return arrays;
  }
}
