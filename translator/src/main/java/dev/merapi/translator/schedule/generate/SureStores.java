package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Counts the different elements of each array that a nest is sure to store to, unless it faults.
 * Where those are all that it touches, the runtime copies them back without looking for changes.
 */
final class SureStores {
  /** Bounds the host code for an array that has many unrelated stores. */
  private static final int MOST_PATTERNS = 4;

  /** A counter that takes this many consecutive values: an i64 of the host, not negative. */
  private record Axis(Value counter, Value extent) {}

  /** A store that every point of some axes makes, to a row of the array if that has rows. */
  private record Store(Value array, Polynomial row, Polynomial index, List<Axis> axes) {
    // Written out, as a record's own are slow to link. Stores in one loop share its list of axes.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Store that
          && array.equals(that.array)
          && row.equals(that.row)
          && index.equals(that.index)
          && axes == that.axes;
    }

    @Override
    public int hashCode() {
      return array.hashCode() + index.hashCode();
    }
  }

  /** So many elements in each of so many rows, as i64 values of the host. Both may be too low. */
  record Count(Value rows, Value elements) {}

  private final Builder host;
  private final Ranges ranges;
  private final EffectSummary.Cache summaries;

  /** By array, the stores less their indices' constant terms, and those terms. */
  private final Map<Value, Map<Store, TreeSet<Integer>>> patterns = new LinkedHashMap<>();

  SureStores(Builder host, LoopNest nest, Ranges ranges, EffectSummary.Cache summaries) {
    this.host = host;
    this.ranges = ranges;
    this.summaries = summaries;
    List<Axis> axes = new ArrayList<>();
    for (int axis = 0; axis < nest.rank(); axis++) {
      axes.add(0, new Axis(nest.index(axis), host.wide(nest.extents().get(axis))));
    }
    for (Store store : storesOf(nest.body(), axes)) {
      int offset = store.index.constant();
      patterns
          .computeIfAbsent(store.array, array -> new LinkedHashMap<>())
          .computeIfAbsent(
              new Store(store.array, store.row, store.index.plus(-offset), store.axes),
              pattern -> new TreeSet<>())
          .add(offset);
    }
  }

  /** The host's arrays, and arrays of arrays, that have such stores. */
  Set<Value> arrays() {
    return patterns.keySet();
  }

  /** A count for each pattern of stores to an array. One without rows counts as one row. */
  List<Count> counts(Value array) {
    List<Count> counts = new ArrayList<>();
    for (var pattern : patterns.getOrDefault(array, Map.of()).entrySet()) {
      if (counts.size() < MOST_PATTERNS) {
        counts.add(count(pattern.getKey(), pattern.getValue()));
      }
    }
    return counts;
  }

  /** The stores that every run of a region makes, inside these axes, innermost first. */
  private Set<Store> storesOf(Region region, List<Axis> axes) {
    Set<Store> stores = new LinkedHashSet<>();
    for (Instruction instruction : region.leading()) {
      Opcode opcode = instruction.opcode();
      if (instruction instanceof Ops.Store store) {
        add(store, axes, stores);
      } else if (instruction instanceof Ops.If branch) {
        Set<Store> inBoth = storesOf(branch.then(), axes);
        inBoth.retainAll(storesOf(branch.otherwise(), axes));
        stores.addAll(inBoth);
      } else if (opcode == Opcode.BLOCK) {
        stores.addAll(storesOf(instruction.body(), axes));
      } else if (hasFixedCount(instruction)) {
        List<Axis> inner = new ArrayList<>(axes);
        inner.add(0, axisOf(instruction));
        stores.addAll(storesOf(instruction.body(), inner));
      }
      if (!instruction.regions().isEmpty() && summaries.of(instruction).escapes()) {
        break;
      }
    }
    return stores;
  }

  private void add(Ops.Store store, List<Axis> axes, Set<Store> stores) {
    Value array = store.array();
    Polynomial index = ranges.polynomial(store.index());
    Instruction row = array.definition();
    if (!ranges.varies(array)) {
      stores.add(new Store(array, Polynomial.ZERO, index, axes));
    } else if (row instanceof Ops.Row pick && !ranges.varies(pick.array())) {
      stores.add(new Store(pick.array(), ranges.polynomial(pick.index()), index, axes));
    }
  }

  private boolean hasFixedCount(Instruction loop) {
    return loop instanceof Ops.Parallel parallel
        ? !ranges.varies(parallel.count())
        : loop instanceof Ops.For counted
            && counted.isCanonical()
            && LoopForms.isSimple(loop, summaries)
            && !ranges.varies(counted.start())
            && !ranges.varies(counted.end());
  }

  private Axis axisOf(Instruction loop) {
    Value count =
        loop instanceof Ops.Parallel parallel
            ? parallel.count()
            : host.sub(host.wide(((Ops.For) loop).end()), host.wide(((Ops.For) loop).start()));
    return new Axis(loop.counter(), host.emit(Opcode.MAX, count, Value.of(0L)));
  }

  private Count count(Store pattern, SortedSet<Integer> offsets) {
    boolean adjacent = (long) offsets.last() - offsets.first() == offsets.size() - 1;
    List<Axis> ofRow = new ArrayList<>();
    List<Axis> ofIndex = new ArrayList<>();
    for (Axis axis : pattern.axes) {
      (pattern.row.atoms().contains(axis.counter) ? ofRow : ofIndex).add(axis);
    }
    return new Count(
        distinct(pattern.row, 1, ofRow),
        distinct(pattern.index, adjacent ? offsets.size() : 1, ofIndex));
  }

  /**
   * How many values an index takes with some adjacent offsets added, if it is mixed-radix in these
   * axes, as {@code i * n + j} with {@code j < n} is; otherwise zero.
   */
  private Value distinct(Polynomial index, int offsets, List<Axis> axes) {
    List<Axis> byStride = new ArrayList<>(axes);
    byStride.sort(Comparator.comparing(axis -> !index.coefficient(axis.counter).is(offsets)));
    Polynomial rest = index;
    Value holds = Value.TRUE;
    Value covered = Value.of((long) offsets);
    for (Axis axis : byStride) {
      Polynomial coefficient = index.coefficient(axis.counter);
      rest = rest.without(axis.counter);
      if (ranges.varies(coefficient)) {
        return Value.of(0L);
      } else if (coefficient.is(0)) {
        holds = host.and(holds, host.lt(Value.of(0L), axis.extent));
      } else {
        Value stride = host.wide((coefficient.is(-1) ? Polynomial.of(1) : coefficient).build(host));
        holds = host.and(holds, host.eq(stride, covered));
        covered = host.mul(covered, axis.extent);
      }
    }
    return ranges.varies(rest) ? Value.of(0L) : host.select(holds, covered, Value.of(0L));
  }
}
