package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.Feature;
import dev.merapi.translator.Target;
import dev.merapi.translator.ir.AtomicOperation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets each group gather, in shared memory, its updates of the arrays that a nest only accumulates
 * into: in {@link BinCopies} if they are small, and otherwise in a {@link BinCache}.
 */
public final class Bins extends Copier {
  private static final int BYTES = 16 << 10;

  /** Below this many iterations for each element, clearing and merging them does not pay. */
  private static final int LEAST_ITERATIONS_EACH = 16;

  /** The iterations that a group should run for each element that it merges. */
  private static final int ITERATIONS_FOR_EACH_MERGED = 32;

  private final List<? extends BinTable> tables;
  private final Map<Value, BinTable.Opened> opened = new LinkedHashMap<>();
  private final Value pays;
  private final Value mostGroups;

  /** The tables have so many elements in all, and may be used where they fit. */
  private Bins(
      Builder host, LoopNest nest, List<? extends BinTable> tables, Value elements, Value fit) {
    this.tables = tables;
    if (tables.isEmpty()) {
      pays = Value.FALSE;
      mostGroups = Value.of(1);
      return;
    }
    Value least = host.convert(host.mul(elements, LEAST_ITERATIONS_EACH), Type.F64);
    pays = host.and(fit, host.le(least, nest.size(host)));
    Value each =
        host.convert(
            host.mul(host.max(elements, Value.of(1L)), ITERATIONS_FOR_EACH_MERGED), Type.F64);
    mostGroups =
        host.max(
            host.convert(host.emit(Opcode.DIV, nest.size(host), each), Type.I32),
            host.mul(LoopNest.processors(host), 2));
  }

  public static Bins copies(Builder host, LoopNest nest, Target target) {
    Map<Value, AtomicOperation> arrays = candidates(nest.body(), target);
    List<BinCopies> tables = new ArrayList<>();
    Value elements = Value.of(0L);
    Value fit = Value.TRUE;
    for (Map.Entry<Value, AtomicOperation> each : arrays.entrySet()) {
      BinCopies table =
          new BinCopies(host, each.getKey(), each.getValue(), bytes(target) / arrays.size());
      tables.add(table);
      fit = host.and(fit, host.le(table.length, Value.of(table.capacity)));
      elements = host.add(elements, host.convert(table.length, Type.I64));
    }
    return new Bins(host, nest, tables, elements, fit);
  }

  public static Bins caches(Builder host, LoopNest nest, Target target) {
    Map<Value, AtomicOperation> arrays = candidates(nest.body(), target);
    List<BinCache> tables = new ArrayList<>();
    long slots = 0;
    boolean fit = true;
    for (Map.Entry<Value, AtomicOperation> each : arrays.entrySet()) {
      // A smaller cache lets more groups share a multiprocessor, to hide the wait for memory.
      BinCache table =
          new BinCache(each.getKey(), each.getValue(), bytes(target) / 2 / arrays.size());
      tables.add(table);
      slots += table.capacity;
      fit &= table.capacity > 1;
    }
    return new Bins(host, nest, tables, Value.of(slots), Value.of(fit));
  }

  private static int bytes(Target target) {
    return Math.min(BYTES, target.sharedBytes() / 2);
  }

  /** How many groups are worth having, since each must merge its tables. */
  Value mostGroups() {
    return mostGroups;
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
      if (instruction.opcode() == Opcode.ATOMIC && !used.contains(instruction.result())) {
        Value array = instruction.operand(0);
        AtomicOperation operation = instruction.attribute(AtomicOperation.class);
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

  /** A host condition under which the tables fit, and are worth having. */
  public Value pays() {
    return pays;
  }

  /** Makes and clears the tables. */
  void open(Builder device, int groupSize) {
    for (BinTable table : tables) {
      opened.put(table.array, table.open(device, groupSize));
    }
    DispatchCode.barrier(device);
  }

  /** Builds a region's code with its updates going to the tables. */
  List<Value> redirect(Builder device, Region region) {
    return new Rewriter(device).inline(rewriteRegion(region), List.of());
  }

  @Override
  protected void rewrite(Instruction instruction) {
    BinTable.Opened table =
        instruction.opcode() == Opcode.ATOMIC ? opened.get(instruction.operand(0)) : null;
    if (table == null) {
      copy(instruction);
    } else {
      table.update(builder, map(instruction.operand(1)), map(instruction.operand(2)));
    }
  }

  /** Merges the tables into the arrays. */
  void close(Builder device) {
    DispatchCode.barrier(device);
    for (BinTable.Opened table : opened.values()) {
      table.close(device);
    }
  }
}
