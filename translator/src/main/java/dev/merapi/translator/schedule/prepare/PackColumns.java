package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Puts side by side the fields that a loop reads from objects that it picks by data, as the walk of
 * a tree does. A column for each field suits neighbours that take neighbouring objects. Here it
 * would cost a cache line and an address for each field, where one wide load can bring four.
 *
 * <p>A dispatch before the loop copies the columns, which costs little beside gathering them. The
 * result is right only under the assumptions that this adds: that the loop writes none of them, and
 * that the copy's length fits an int.
 */
public final class PackColumns extends Copier {
  private static final int WIDTH = 4;
  private static final int FEWEST_COLUMNS = 3;
  private static final int GROUP_SIZE = 128;

  /** A copy of some columns, with {@code stride} elements for each of {@code count} objects. */
  private record Pack(List<Value> columns, Value words, Value count, int stride) {}

  private final Builder host;
  private final Assumptions assumptions;
  private final Set<Value> varying;
  private final Set<Value> written = new LinkedHashSet<>();

  /** The counters that start at a regular value, and arithmetic on them. */
  private final Set<Value> regular = new HashSet<>();

  /** The loads of each object, by its array and index. */
  private final Map<List<Value>, List<Ops.Load>> visits = new LinkedHashMap<>();

  private final Map<Instruction, Pack> packs = new HashMap<>();

  /** The wide loads that are in scope, by their array and index. */
  private Map<List<Value>, List<Value>> loaded = new HashMap<>();

  private PackColumns(Builder host, Instruction loop, Assumptions assumptions) {
    this.host = host;
    this.assumptions = assumptions;
    this.varying = loop.body().definedValues();
    regular.add(loop.counter());
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions) {
    int columns = 0;
    for (Instruction instruction : loop.body().flatten()) {
      columns += loadsColumn(instruction) ? 1 : 0;
    }
    if (columns < FEWEST_COLUMNS) {
      return loop;
    }
    PackColumns pass = new PackColumns(host, loop, assumptions);
    pass.survey(loop.body());
    pass.plan();
    return pass.packs.isEmpty() ? loop : pass.rewritten(loop);
  }

  /** Whether this loads a field of four bytes from an element of an array of objects. */
  private static boolean loadsColumn(Instruction load) {
    Ops.Gather gather =
        load instanceof Ops.Load read ? read.array().definedBy(Ops.Gather.class) : null;
    if (gather == null || gather.result().type().kind().bytes() != Integer.BYTES) {
      return false;
    }
    Column column = gather.column();
    return !column.written() && !column.steps().isEmpty() && column.steps().get(0).isElement();
  }

  private void survey(Region body) {
    for (Instruction instruction : body.flatten()) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.PARALLEL
          || (opcode == Opcode.FOR && areRegular(instruction.operands().subList(0, 1)))) {
        regular.add(instruction.counter());
      } else if (opcode.isPure() && areRegular(instruction.operands())) {
        regular.addAll(instruction.results());
      } else if (instruction instanceof Ops.Load load
          && loadsColumn(load)
          && !areRegular(List.of(load.index()))) {
        Value objects = Objects.requireNonNull(load.array().definedBy(Ops.Gather.class)).source();
        visits.computeIfAbsent(List.of(objects, load.index()), key -> new ArrayList<>()).add(load);
      } else if (opcode.effect() == Opcode.Effect.WRITES) {
        for (Value operand : instruction.operands()) {
          if (operand.type().isArray()) {
            written.add(operand);
          }
        }
      }
    }
  }

  private boolean areRegular(List<Value> values) {
    for (Value value : values) {
      if (varying.contains(value) && !regular.contains(value)) {
        return false;
      }
    }
    return true;
  }

  private void plan() {
    Map<Set<Value>, Pack> byColumns = new HashMap<>();
    for (List<Ops.Load> loads : visits.values()) {
      Set<Value> columns = new LinkedHashSet<>();
      for (Ops.Load load : loads) {
        columns.add(load.array());
      }
      Value unwritten = columns.size() < FEWEST_COLUMNS ? Value.FALSE : areUnwritten(columns);
      if (!unwritten.is(0)) {
        assumptions.require(unwritten);
        Pack pack = byColumns.computeIfAbsent(columns, this::pack);
        loads.forEach(load -> packs.put(load, pack));
      }
    }
  }

  private Value areUnwritten(Set<Value> columns) {
    Value unwritten = Value.TRUE;
    for (Value column : columns) {
      for (Value array : written) {
        unwritten = host.and(unwritten, Aliases.disjoint(host, column, array, varying));
      }
    }
    return unwritten;
  }

  /** Places the dispatch that makes the copy. It has room for one object even if there is none. */
  private Pack pack(Set<Value> distinct) {
    List<Value> columns = List.copyOf(distinct);
    int stride = (columns.size() + WIDTH - 1) / WIDTH * WIDTH;
    Value length = host.max(host.length(columns.get(0)), Value.of(0));
    Value fits = host.le(length, Value.of(Integer.MAX_VALUE / stride));
    assumptions.require(fits);
    Value count = host.select(fits, length, Value.of(0));
    Value size = host.mul(host.max(count, Value.of(1)), stride);
    Value words = host.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, Type.I32.array(), size);
    Pack pack = new Pack(columns, words, count, stride);
    List<Value> groups = List.of(Indices.divideUp(host, count, Value.of(GROUP_SIZE)));
    DispatchCode.build(host, groups, GROUP_SIZE, null, device -> copyColumns(device, pack))
        .place(host, List.of());
    return pack;
  }

  private static void copyColumns(Builder device, Pack pack) {
    Value object =
        device.add(
            device.mul(DispatchCode.groupId(device, 0), GROUP_SIZE), DispatchCode.localId(device));
    device.when(
        device.lt(object, pack.count),
        () -> {
          for (int place = 0; place < pack.columns.size(); place++) {
            Value field = device.load(pack.columns.get(place), object);
            device.store(
                pack.words,
                device.add(device.mul(object, pack.stride), place),
                device.emit(Opcode.BITCAST, null, Type.I32, field));
          }
        });
  }

  @Override
  public Region rewriteRegion(Region region) {
    Map<List<Value>, List<Value>> outside = loaded;
    loaded = new HashMap<>(outside);
    Region rewritten = super.rewriteRegion(region);
    loaded = outside;
    return rewritten;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Pack pack = packs.get(instruction);
    if (pack == null || !(instruction instanceof Ops.Load load)) {
      copy(instruction);
      return;
    }
    // Later steps may move a wide load ahead of its check, so it is kept within the copy.
    Value index = map(load.index());
    Value object =
        builder.select(builder.emit(Opcode.UNSIGNED_LT, index, pack.count), index, Value.of(0));
    int place = pack.columns.indexOf(load.array());
    Value first = builder.add(builder.mul(object, pack.stride), place & -WIDTH);
    List<Value> words =
        loaded.computeIfAbsent(
            List.of(pack.words, first),
            operands ->
                builder.instruction(
                    Opcode.LOAD_WIDE, null, operands, Collections.nCopies(WIDTH, Type.I32)));
    Value result = instruction.result();
    bind(result, builder.emit(Opcode.BITCAST, null, result.type(), words.get(place % WIDTH)));
  }
}
