package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.BinSizes;
import dev.merapi.translator.schedule.plan.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Privatisation: lets each group gather, in shared memory, its updates of the arrays that a nest
 * only accumulates into: in {@link BinCopies} if they are small, and otherwise in a {@link
 * BinCache}.
 */
final class SharedBins extends Copier {
  /** The iterations that a group should run for each element that it merges. */
  private static final int ITERATIONS_FOR_EACH_MERGED = 32;

  private final List<BinTable> tables = new ArrayList<>();
  private final Map<Value, BinTable.Opened> opened = new LinkedHashMap<>();

  /** How many groups are worth having, since each must merge its tables. */
  final Value mostGroups;

  SharedBins(Builder host, LoopNest nest, BinSizes sizes) {
    for (Map.Entry<Value, AtomicOperation> each : sizes.arrays().entrySet()) {
      int capacity = sizes.capacity(each.getKey());
      tables.add(
          sizes.kind() == Schedule.Bins.COPIES
              ? new BinCopies(host, each.getKey(), each.getValue(), capacity)
              : new BinCache(each.getKey(), each.getValue(), capacity));
    }
    Value elements = host.max(sizes.elements(host), Value.of(1L));
    Value each = host.convert(host.mul(elements, ITERATIONS_FOR_EACH_MERGED), Type.F64);
    mostGroups =
        host.max(
            host.convert(host.emit(Opcode.DIV, nest.size(host), each), Type.I32),
            host.mul(LoopNest.processors(host), 2));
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
    if (instruction instanceof Ops.Atomic atomic && opened.containsKey(atomic.array())) {
      opened.get(atomic.array()).update(builder, map(atomic.index()), map(atomic.values().get(0)));
    } else {
      copy(instruction);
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
