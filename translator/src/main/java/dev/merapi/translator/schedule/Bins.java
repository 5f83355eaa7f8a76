package dev.merapi.translator.schedule;

import dev.merapi.translator.Feature;
import dev.merapi.translator.Target;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.AtomicOperation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gives each group its own copies, in shared memory, of the small arrays that a nest only
 * accumulates into. Neighbouring invocations use different copies, interleaved so that they also
 * use different memory banks.
 */
final class Bins extends Copier {
  private static final int BYTES = 16 << 10;
  private static final int MOST_COPIES = 32;

  /** Below this many iterations for each element, clearing and merging copies does not pay. */
  private static final int LEAST_ITERATIONS_EACH = 16;

  /** The iterations that a group should run for each element that it merges. */
  private static final int ITERATIONS_FOR_EACH_MERGED = 32;

  /**
   * One such array.
   *
   * @param copyBits the base-two logarithm of its number of copies
   */
  private record Table(
      Value array, AtomicOperation operation, int capacity, Value length, Value copyBits) {}

  private final List<Table> tables = new ArrayList<>();
  private final Map<Value, Value> shared = new HashMap<>();
  private Value pays = Value.FALSE;
  private Value mostGroups = Value.of(1);

  Bins(Builder host, Nest nest, Target target) {
    Map<Value, AtomicOperation> arrays = candidates(nest.body(), target);
    Value total = Value.of(0L);
    Value fit = Value.TRUE;
    for (Map.Entry<Value, AtomicOperation> candidate : arrays.entrySet()) {
      Value array = candidate.getKey();
      int bytes = Math.min(BYTES, target.sharedBytes() / 2) / arrays.size();
      int capacity = Integer.highestOneBit(bytes / array.type().kind().bytes());
      Value length = host.length(array);
      Value spare = host.sub(Value.of(Indices.log2(capacity)), Indices.log2Up(host, length));
      tables.add(
          new Table(
              array,
              candidate.getValue(),
              capacity,
              length,
              host.min(spare, Value.of(Indices.log2(MOST_COPIES)))));
      fit = host.and(fit, host.le(length, Value.of(capacity)));
      total = host.add(total, host.convert(length, Type.I64));
      pays =
          host.and(
              fit,
              host.le(
                  host.convert(host.mul(total, LEAST_ITERATIONS_EACH), Type.F64), nest.size(host)));
      Value each =
          host.convert(
              host.mul(host.max(total, Value.of(1L)), ITERATIONS_FOR_EACH_MERGED), Type.F64);
      mostGroups =
          host.max(
              host.convert(host.emit(Opcode.DIV, nest.size(host), each), Type.I32),
              host.mul(Nest.processors(host), 2));
    }
  }

  /** How many groups are worth having, since each must merge its copies. */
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

  /** A host condition under which the copies fit, and are worth having. */
  Value pays() {
    return pays;
  }

  /** Makes and clears the copies. */
  void open(Builder device, int groupSize) {
    for (Table table : tables) {
      Value copies =
          device.emit(Opcode.SHARED_ARRAY, 1, table.array.type(), Value.of(table.capacity));
      shared.put(table.array, copies);
      share(
          device,
          device.emit(Opcode.SHL, table.length, table.copyBits),
          groupSize,
          index -> device.store(copies, index, identity(table)));
    }
    Dispatch.barrier(device);
  }

  /** Builds a region's code with its updates going to the copies. */
  List<Value> redirect(Builder device, Region region) {
    return new Rewriter(device).inline(rewriteRegion(region), List.of());
  }

  @Override
  protected void rewrite(Instruction instruction) {
    for (Table table : tables) {
      if (instruction.opcode() == Opcode.ATOMIC && instruction.operand(0).equals(table.array)) {
        Value own = builder.and(Dispatch.localId(builder), builder.add(copies(builder, table), -1));
        Value index =
            builder.add(builder.emit(Opcode.SHL, map(instruction.operand(1)), table.copyBits), own);
        update(
            builder,
            table,
            Objects.requireNonNull(shared.get(table.array)),
            index,
            map(instruction.operand(2)));
        return;
      }
    }
    copy(instruction);
  }

  /** Merges the copies into the arrays. */
  void close(Builder device, int groupSize) {
    Dispatch.barrier(device);
    for (Table table : tables) {
      share(
          device,
          table.length,
          groupSize,
          index -> {
            Value total = total(device, table, index);
            Type bits = total.type().kind().bytes() == 4 ? Type.I32 : Type.I64;
            Value changed =
                device.emit(
                    Opcode.NE,
                    device.emit(Opcode.BITCAST, null, bits, total),
                    Value.constant(bits, identity(table).bits()));
            device.when(changed, () -> update(device, table, table.array, index, total));
          });
    }
  }

  private Value total(Builder device, Table table, Value index) {
    Value copies = copies(device, table);
    Value first = device.emit(Opcode.SHL, index, table.copyBits);
    Opcode combine = Opcode.valueOf(table.operation.name());
    return device
        .forLoop(
            Counting.BRIEF,
            Value.of(0),
            copies,
            Value.of(1),
            List.of(identity(table)),
            (copy, sum) -> {
              // Neighbours start at different copies, and so at different banks.
              Value rotated = device.and(device.add(copy, index), device.add(copies, -1));
              Value part =
                  device.load(
                      Objects.requireNonNull(shared.get(table.array)), device.add(first, rotated));
              return List.of(device.emit(combine, sum.get(0), part));
            })
        .get(0);
  }

  private static Value copies(Builder device, Table table) {
    return device.emit(Opcode.SHL, Value.of(1), table.copyBits);
  }

  private static void update(Builder device, Table table, Value array, Value index, Value value) {
    device.emit(Opcode.ATOMIC, table.operation, value.type(), array, index, value);
  }

  /** Shares the indices below a count among the group. */
  private static void share(Builder device, Value count, int groupSize, Consumer<Value> body) {
    device.forLoop(
        Counting.BRIEF,
        Dispatch.localId(device),
        count,
        Value.of(groupSize),
        List.of(),
        (index, none) -> {
          body.accept(index);
          return none;
        });
  }

  private static Value identity(Table table) {
    return Arithmetic.neutral(Opcode.valueOf(table.operation.name()), table.array.type().loaded());
  }
}
