package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.Interval;
import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tells the runtime which elements of each array a nest touches, so that it copies no others, skips
 * uploading those that are overwritten, and can overlap copies with parts of the dispatch.
 */
final class FootprintHints {
  /**
   * The accesses through one array value: all at {@code stride * index + rest}, if stride is set.
   */
  private static final class ArrayUse {
    final List<Polynomial> stores = new ArrayList<>();
    @Nullable Interval whole;
    @Nullable Interval rest;
    @Nullable Polynomial stride;
    boolean onlyStored = true;
  }

  private static final Value ZERO = Value.of(0L);

  private final Builder host;
  private final LoopNest nest;
  private final DispatchCode.@Nullable Slab slab;
  private final Ranges ranges;
  private final Set<Instruction> unconditional;
  private final Summary.Cache summaries = new Summary.Cache();

  /** What is in loops that {@code Unroll} may run past their exits, and so outside their bounds. */
  private final Set<Instruction> speculated = new HashSet<>();

  private final Map<Value, ArrayUse> footprints = new LinkedHashMap<>();

  private FootprintHints(Builder host, LoopNest nest, DispatchCode.@Nullable Slab slab) {
    this.host = host;
    this.nest = nest;
    this.slab = slab;
    this.ranges = nest.ranges(host);
    this.unconditional = new HashSet<>(nest.body().instructions());
  }

  /** Builds the hints for the next dispatch, whose groups take these slabs if they are given. */
  static void announce(Builder host, LoopNest nest, DispatchCode.@Nullable Slab slab) {
    FootprintHints analysis = new FootprintHints(host, nest, slab);
    analysis.ranges.walk(nest.body(), analysis::visit);
    analysis.footprints.forEach(analysis::announce);
  }

  private void visit(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode.isLoop()
        && !summaries.of(instruction.body()).hasLoop()
        && LoopForms.isGuarded(instruction, summaries)) {
      speculated.addAll(instruction.body().flatten());
    }
    for (Value array : instruction.operands()) {
      if (array.type().rank() != 1
          || array.isConstant()
          || ranges.varies(array)
          || opcode == Opcode.LENGTH
          || opcode == Opcode.IS_NULL) {
        continue;
      }
      ArrayUse footprint = footprints.computeIfAbsent(array, key -> new ArrayUse());
      if (opcode == Opcode.STORE || (opcode == Opcode.LOAD && !speculated.contains(instruction))) {
        add(footprint, instruction);
      } else {
        footprint.whole = Interval.UNKNOWN;
      }
    }
  }

  private void add(ArrayUse footprint, Instruction access) {
    Polynomial index = ranges.polynomial(access.operand(1));
    boolean first = footprint.whole == null;
    footprint.whole = join(footprint.whole, ranges.of(access.operand(1)));
    footprint.onlyStored &= access.opcode() == Opcode.STORE && unconditional.contains(access);
    footprint.stores.add(index);
    if (slab != null) {
      Value slowest = nest.index(slab.nestAxis());
      Polynomial stride = index.coefficient(slowest);
      boolean same = first ? !ranges.varies(stride) : stride.equals(footprint.stride);
      footprint.stride = same ? stride : null;
      footprint.rest = same ? join(footprint.rest, ranges.congruent(index.without(slowest))) : null;
    }
  }

  private Interval join(@Nullable Interval known, Interval more) {
    return known == null ? more : known.union(host, more);
  }

  private void announce(Value array, ArrayUse footprint) {
    Interval whole = footprint.whole;
    if (whole == null || !whole.isKnown()) {
      return;
    }
    Value from = whole.lowest();
    Value to = host.add(whole.highest(), 1);
    Value overwritten =
        footprint.onlyStored ? isDense(footprint.stores, host.sub(to, from)) : Value.FALSE;
    Interval rest = footprint.rest;
    if (slab == null
        || footprint.stride == null
        || footprint.stride.is(0)
        || rest == null
        || !rest.isKnown()) {
      host.effect(Opcode.FOOTPRINT, 0, array, overwritten, from, to, ZERO, ZERO, ZERO);
      return;
    }
    Value stride = wide(footprint.stride.build(host));
    Value last = host.mul(stride, host.add(wide(nest.extents().get(slab.nestAxis())), -1));
    Value exact =
        host.and(host.lt(ZERO, stride), rest.plus(host, new Interval(ZERO, last)).fits(host));
    Value step = host.mul(stride, wide(slab.span()));
    Value first = host.sub(rest.lowest(), host.mul(stride, slab.shift()));
    Value extent =
        host.add(host.add(host.sub(step, stride), host.sub(rest.highest(), rest.lowest())), 1);
    host.effect(
        Opcode.FOOTPRINT,
        slab.groupAxis(),
        array,
        overwritten,
        from,
        to,
        first,
        host.select(exact, step, ZERO),
        extent);
  }

  /**
   * A host condition under which the stores of all iterations fill a range of this size exactly.
   */
  private Value isDense(List<Polynomial> stores, Value size) {
    Polynomial base = stores.get(0);
    TreeSet<Integer> offsets = new TreeSet<>();
    for (Polynomial store : stores) {
      if (!store.minus(base).isConstant()) {
        return Value.FALSE;
      }
      offsets.add(store.minus(base).constant());
    }
    List<Integer> axes = new ArrayList<>();
    Polynomial rest = base;
    for (int axis = nest.rank() - 1; axis >= 0; axis--) {
      Polynomial stride = base.coefficient(nest.index(axis));
      axes.add(stride.is(offsets.size()) ? 0 : axes.size(), axis);
      rest = rest.without(nest.index(axis));
      if (ranges.varies(stride)) {
        return Value.FALSE;
      }
    }
    Value dense =
        Value.of(
            !ranges.varies(rest) && (long) offsets.last() - offsets.first() == offsets.size() - 1);
    Value covered = Value.of((long) offsets.size());
    for (int axis : axes) {
      dense =
          host.and(dense, host.eq(wide(base.coefficient(nest.index(axis)).build(host)), covered));
      covered = host.mul(covered, wide(nest.extents().get(axis)));
    }
    return host.and(dense, host.eq(covered, size));
  }

  private Value wide(Value value) {
    return host.convert(value, Type.I64);
  }
}
