package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.Interior;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Taint;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Lays a nest's iterations over invocations. The group's shape is worked out at launch, so that a
 * short axis wastes few of them.
 */
final class StreamMapping implements GroupMapping {
  private static final int MOST_MASKED_LANES = 16;

  private final LoopNest nest;
  private final Taint dependence;
  private final StreamShape layout;
  private final Value sizeBits;
  private final List<StreamShape.Axis> axes;

  /** For each of the layout's axes, the base-two logarithm of the group's size along it. */
  private final List<Value> bits = new ArrayList<>();

  private final List<Value> groups = new ArrayList<>();
  private final Slab slab;

  StreamMapping(Builder host, LoopNest nest, StreamShape layout) {
    this(host, nest, layout, Value.of(Indices.log2(layout.groupSize())));
  }

  /**
   * A mapping whose groups have two to the power {@code sizeBits} members, whatever the layout's.
   */
  StreamMapping(Builder host, LoopNest nest, StreamShape layout, Value sizeBits) {
    this.sizeBits = sizeBits;
    this.nest = nest;
    this.dependence = new Taint(nest.body(), nest.body().parameters());
    this.layout = layout;
    this.axes = layout.axes();
    shapeGroup(host);
    Value span = Value.of(1);
    for (int place = 0; place < axes.size(); place++) {
      Value spanBits = host.add(bits.get(place), Indices.log2(axes.get(place).lanes()));
      span = host.emit(Opcode.SHL, Value.of(1), spanBits);
      Value padded = host.add(host.add(extent(place), span), axes.get(place).shift() - 1);
      groups.add(host.emit(Opcode.UNSIGNED_SHR, padded, spanBits));
    }
    StreamShape.Axis slowest = axes.get(axes.size() - 1);
    slab = new Slab(axes.size() - 1, slowest.number(), span, slowest.shift());
  }

  private void shapeGroup(Builder host) {
    Value left = sizeBits;
    Value first = Value.of(0);
    if (axes.size() > 1) {
      first = host.min(bitsToCover(host, 0), Value.of(Indices.log2(layout.width())));
      left = host.sub(left, first);
    }
    for (int place = 1; place < axes.size(); place++) {
      bits.add(host.min(bitsToCover(host, place), left));
      left = host.sub(left, bits.get(place - 1));
    }
    bits.add(0, host.add(first, left));
  }

  private Value bitsToCover(Builder host, int place) {
    Value all = Indices.log2Up(host, extent(place));
    return host.max(host.add(all, -Indices.log2(axes.get(place).lanes())), Value.of(0));
  }

  private Value extent(int place) {
    return nest.extents().get(axes.get(place).number());
  }

  @Override
  public List<Value> groups() {
    return groups;
  }

  @Override
  public int groupSize() {
    return layout.groupSize();
  }

  @Override
  public Slab slab() {
    return slab;
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    return run(device, DispatchCode.localId(device), group, reduced);
  }

  /** The first index that a member of a group takes along each of the layout's axes. */
  private List<Value> firsts(Builder device, Value member, List<Value> group) {
    List<Value> firsts = new ArrayList<>();
    Value local = member;
    for (int place = 0; place < axes.size(); place++) {
      StreamShape.Axis axis = axes.get(place);
      Value own = local;
      if (place < axes.size() - 1) {
        own =
            device.and(
                local, device.add(device.emit(Opcode.SHL, Value.of(1), bits.get(place)), -1));
        local = device.emit(Opcode.UNSIGNED_SHR, local, bits.get(place));
      }
      Value start =
          device.emit(Opcode.SHL, device.mul(group.get(place), axis.repeats()), bits.get(place));
      firsts.add(device.add(device.mul(device.add(start, own), axis.run()), -axis.shift()));
    }
    return firsts;
  }

  private List<Value> run(Builder device, Value member, List<Value> group, List<Value> reduced) {
    List<Value> firsts = firsts(device, member, group);
    int lanes = layout.lanes();
    Interior interior = new Interior(nest.body());
    if (lanes == 1 && !interior.simplifiesLoops()) {
      return edge(device, firsts, reduced);
    }
    Value whole =
        device.and(
            isInside(device, indices(device, firsts, Value.of(0))),
            isInside(device, indices(device, firsts, Value.of(lanes - 1))));
    for (int lane = 0; lane < lanes; lane++) {
      whole = device.and(whole, interior.contains(device, indices(device, firsts, Value.of(lane))));
    }
    return device.ifElse(
        whole,
        () -> together(device, interior.body(), firsts, reduced, false),
        () -> edge(device, firsts, reduced));
  }

  /** An invocation that lacks some of its iterations, or has some that are not in the interior. */
  private List<Value> edge(Builder device, List<Value> firsts, List<Value> reduced) {
    if (layout.lanes() == 1) {
      return ifInside(device, indices(device, firsts, Value.of(0)), reduced);
    } else if (layout.lanes() > MOST_MASKED_LANES
        || layout.lanes() * Weight.of(nest.body()) > Weight.JAM_BUDGET
        || !canRepeatHarmlessly()) {
      return LoopForms.repeat(
          device,
          Value.of(layout.lanes()),
          reduced,
          (lane, carried) -> ifInside(device, indices(device, firsts, lane), carried));
    }
    Value any = Value.TRUE;
    for (int place = 0; place < axes.size(); place++) {
      Value reach = device.add(extent(place), axes.get(place).shift());
      Value first = device.add(firsts.get(place), axes.get(place).shift());
      any =
          device.and(
              any,
              device.and(
                  device.emit(Opcode.UNSIGNED_LT, first, reach),
                  device.lt(Value.of(0), extent(place))));
    }
    return device.ifElse(
        any, () -> together(device, nest.body(), firsts, reduced, true), () -> reduced);
  }

  /**
   * Whether a lane past the edge can repeat a real iteration, without its stores. Its loads race
   * with that iteration's stores, so no check or loop bound may depend on a loaded value.
   */
  private boolean canRepeatHarmlessly() {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    EffectSummary whole = summaries.of(nest.body());
    if (whole.mayFault()
        || whole.has(Opcode.LOOP)
        || whole.has(Opcode.ATOMIC)
        || whole.has(Opcode.NEW_ARRAY)) {
      return false;
    }
    for (Instruction instruction : nest.body().flatten()) {
      boolean bounded =
          instruction.opcode() != Opcode.FOR
              || dependence.isBySeeds(instruction.operands().subList(0, 3));
      if (!bounded || (!instruction.results().isEmpty() && summaries.of(instruction).writes())) {
        return false;
      }
    }
    return !whole.has(Opcode.CALL) || !whole.hasLoop();
  }

  /** A lane's index along each of the nest's axes. */
  private List<Value> indices(Builder device, List<Value> firsts, Value lane) {
    List<Value> indices = new ArrayList<>(firsts);
    int below = 0;
    for (int place = 0; place < axes.size(); place++) {
      StreamShape.Axis axis = axes.get(place);
      Value element = digit(device, lane, below, axis.run());
      Value repeat = digit(device, lane, below + Indices.log2(axis.run()), axis.repeats());
      Value gap = device.mul(device.emit(Opcode.SHL, Value.of(1), bits.get(place)), axis.run());
      indices.set(
          axis.number(),
          device.add(device.add(firsts.get(place), device.mul(gap, repeat)), element));
      below += Indices.log2(axis.lanes());
    }
    return indices;
  }

  private static Value digit(Builder device, Value number, int shift, int radix) {
    return Indices.remainder(device, Indices.quotient(device, number, 1 << shift), radix);
  }

  private Value isInside(Builder device, List<Value> indices) {
    Value inside = Value.TRUE;
    for (int axis = 0; axis < nest.rank(); axis++) {
      inside =
          device.and(
              inside, device.emit(Opcode.UNSIGNED_LT, indices.get(axis), nest.extents().get(axis)));
    }
    return inside;
  }

  private List<Value> ifInside(Builder device, List<Value> indices, List<Value> reduced) {
    return device.ifElse(
        isInside(device, indices),
        () ->
            nest.reduction()
                .combine(device, reduced, new Rewriter(device).inline(nest.body(), indices)),
        () -> reduced);
  }

  /** Builds all lanes at once; if {@code masked}, some of them may be outside the nest. */
  private List<Value> together(
      Builder device, Region body, List<Value> firsts, List<Value> reduced, boolean masked) {
    Jam jam = new Jam(device, layout.lanes());

    List<Value> inside = new ArrayList<>();
    for (int lane = 0; lane < layout.lanes(); lane++) {
      List<Value> indices = indices(device, firsts, Value.of(lane));
      inside.add(masked ? isInside(device, indices) : Value.TRUE);
      for (int place = 0; place < axes.size() && masked; place++) {
        int axis = axes.get(place).number();
        indices.set(axis, nearest(device, indices.get(axis), place));
      }
      jam.lane(lane).bind(body.parameters(), indices);
    }
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    for (Instruction instruction : body.leading()) {
      if (masked && summaries.of(instruction).writes()) {
        for (int lane = 0; lane < layout.lanes(); lane++) {
          Rewriter own = jam.lane(lane);
          device.when(inside.get(lane), () -> own.visit(instruction));
        }
      } else {
        jam.visit(List.of(instruction));
      }
    }
    List<Value> total = reduced;
    for (int lane = 0; lane < layout.lanes(); lane++) {
      List<Value> before = total;
      List<Value> added = jam.lane(lane).map(body.terminator().operands());
      if (!added.isEmpty()) {
        total =
            device.ifElse(
                inside.get(lane),
                () -> nest.reduction().combine(device, before, added),
                () -> before);
      }
    }
    return total;
  }

  /** The nearest index in the nest, which is in the same group and so within its footprint. */
  private Value nearest(Builder device, Value index, int place) {
    Value shift = Value.of(axes.get(place).shift());
    Value isBefore =
        shift.is(0)
            ? Value.FALSE
            : device.emit(Opcode.UNSIGNED_LT, device.add(index, shift), shift);
    Value edge = device.select(isBefore, Value.of(0), device.add(extent(place), -1));
    return device.select(device.emit(Opcode.UNSIGNED_LT, index, extent(place)), index, edge);
  }

  /**
   * Builds all groups, one after another, for the members of one team to run.
   *
   * @param depth how many groups of a nest with one axis to run at once, where none is at the edge
   */
  List<Value> runAll(Builder device, Value member, int depth, List<Value> reduced) {
    List<Value> firsts = new ArrayList<>(Collections.nCopies(groups.size(), Value.of(0)));
    List<Value> values = reduced;
    // The remainder runs two groups at a time, and then one.
    for (int each = depth; each > 1 && axes.size() == 1; each = each > 2 ? 2 : 1) {
      StreamShape.Axis axis = axes.get(0);
      StreamShape deep = layout.with(0, axis.run(), each * axis.repeats(), 0);
      Value spanBits = device.add(sizeBits, Indices.log2(deep.lanes()));
      Value end = device.emit(Opcode.UNSIGNED_SHR, extent(0), spanBits);
      Value first = Indices.quotient(device, firsts.get(0), each);
      values =
          new StreamMapping(device, nest, deep, sizeBits)
              .runWhole(device, member, first, end, values);
      firsts.set(0, device.mul(end, each));
    }
    List<Value> ones = Collections.nCopies(groups.size(), Value.of(1));
    return LoopForms.sweep(
        device,
        firsts,
        groups,
        ones,
        values,
        (group, carried) -> run(device, member, group, carried));
  }

  private List<Value> runWhole(
      Builder device, Value member, Value first, Value end, List<Value> reduced) {
    return device.range(
        first,
        end,
        reduced,
        (group, carried) ->
            together(device, nest.body(), firsts(device, member, List.of(group)), carried, false));
  }
}
