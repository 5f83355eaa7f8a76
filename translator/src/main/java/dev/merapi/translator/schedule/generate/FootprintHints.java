package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.FootprintOperands;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final SureStores sureStores;

  /** What is in loops that {@code Unroll} may run past their exits, and so outside their bounds. */
  private final Set<Instruction> speculated = new NodeSet<>();

  private final Map<Value, ArrayUse> footprints = new LinkedHashMap<>();
  private final List<FootprintOperands> announced = new ArrayList<>();

  private FootprintHints(Builder host, LoopNest nest, DispatchCode.@Nullable Slab slab) {
    this.host = host;
    this.nest = nest;
    this.slab = slab;
    this.ranges = nest.ranges(host);
    this.unconditional = new HashSet<>(nest.body().instructions());
    this.sureStores = new SureStores(host, nest, ranges, summaries);
  }

  /** The footprints of a dispatch whose groups take these slabs if they are given. */
  static List<FootprintOperands> of(Builder host, LoopNest nest, DispatchCode.@Nullable Slab slab) {
    FootprintHints analysis = new FootprintHints(host, nest, slab);
    analysis.ranges.walk(nest.body(), analysis::visit);
    analysis.footprints.forEach(analysis::announce);
    analysis.sureStores.arrays().forEach(analysis::announceRows);
    return analysis.announced;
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
        add(footprint, (Ops.LoadOrStore) instruction);
      } else {
        footprint.whole = Interval.UNKNOWN;
      }
    }
  }

  private void add(ArrayUse footprint, Ops.LoadOrStore access) {
    Polynomial index = ranges.polynomial(access.index());
    boolean first = footprint.whole == null;
    footprint.whole = join(footprint.whole, ranges.of(access.index()));
    footprint.onlyStored &= access.opcode() == Opcode.STORE && unconditional.contains(access);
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
    Value filled = Value.FALSE;
    for (SureStores.Count count : sureStores.counts(array)) {
      filled = host.or(filled, host.eq(count.elements(), host.sub(to, from)));
    }
    Value overwritten = footprint.onlyStored ? filled : Value.FALSE;
    Interval rest = footprint.rest;
    if (slab == null
        || footprint.stride == null
        || footprint.stride.is(0)
        || rest == null
        || !rest.isKnown()) {
      announced.add(
          new FootprintOperands(
              array, filled, overwritten, from, to, Value.of(0), ZERO, ZERO, ZERO));
      return;
    }
    Value stride = host.wide(footprint.stride.build(host));
    Value last = host.mul(stride, host.add(host.wide(nest.extents().get(slab.nestAxis())), -1));
    Value exact =
        host.and(host.lt(ZERO, stride), rest.plus(host, new Interval(ZERO, last)).fits(host));
    Value step = host.mul(stride, host.wide(slab.span()));
    Value first = host.sub(rest.lowest(), host.mul(stride, slab.shift()));
    Value extent =
        host.add(host.add(host.sub(step, stride), host.sub(rest.highest(), rest.lowest())), 1);
    Value axis = Value.of(slab.groupAxis());
    announced.add(
        new FootprintOperands(
            array,
            filled,
            overwritten,
            from,
            to,
            axis,
            first,
            host.select(exact, step, ZERO),
            extent));
  }

  private void announceRows(Value table) {
    if (table.type().rank() == 2 && !table.isConstant()) {
      SureStores.Count count = sureStores.counts(table).get(0);
      announced.add(
          new FootprintOperands(
              table,
              Value.TRUE,
              Value.FALSE,
              ZERO,
              count.rows(),
              Value.of(0),
              ZERO,
              ZERO,
              count.elements()));
    }
  }
}
