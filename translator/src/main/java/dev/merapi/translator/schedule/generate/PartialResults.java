package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the groups of a reduction leave their values, and the code that combines those.
 *
 * <p>A reduction runs in a bounded number of groups, each of which takes the work of many adjacent
 * ones and leaves one partial result; one more group combines those. The tree depends on the
 * extents alone, so a floating-point result is the same on every run, streamed or not.
 *
 * @param mostGroups the length of the arrays of partial results
 * @param totals arrays of one element, for the values of the whole nest
 */
public record PartialResults(
    NestReduction reduction, Value mostGroups, List<Value> partials, List<Value> totals) {
  /** So many groups fill a device. */
  private static final int USUAL_GROUPS = 1024;

  private static final int MOST_GROUPS = 32 * USUAL_GROUPS;

  /** Beyond so many iterations each, there are more groups, so that a launch can run in parts. */
  private static final int GROUP_ITERATIONS = 1 << 16;

  private static final int GROUP_ITERATIONS_WITH_LOOPS = 1 << 10;

  /** Allocates the arrays, except those for the totals if {@code cells} gives them. */
  public static PartialResults allocate(Builder host, LoopNest nest, @Nullable List<Value> cells) {
    int each = nest.hasLoop() ? GROUP_ITERATIONS_WITH_LOOPS : GROUP_ITERATIONS;
    Value wanted = host.convert(host.mul(nest.size(host), Value.of(1.0 / each)), Type.I32);
    Value most = host.min(host.max(wanted, Value.of(USUAL_GROUPS)), Value.of(MOST_GROUPS));
    NestReduction reduction = nest.reduction();
    return new PartialResults(
        reduction,
        most,
        reduction.allocate(host, Opcode.NEW_ARRAY, Allocation.SCRATCH, most),
        cells != null
            ? cells
            : reduction.allocate(host, Opcode.NEW_ARRAY, Allocation.RESULT, Value.of(1)));
  }

  /** Combines the values of a group's invocations, and stores them in a slot of these arrays. */
  void publish(Builder device, int groupSize, List<Value> own, List<Value> arrays, Value slot) {
    List<Value> total = TeamMembers.whole(groupSize).across(device, reduction, own);
    device.when(
        device.eq(DispatchCode.localId(device), Value.of(0)),
        () -> reduction.store(device, arrays, slot, total));
  }

  /** Leaves the totals of so many groups in their arrays. A single group has done so itself. */
  public void combine(Builder host, Value groups, int groupSize) {
    if (!reduction.isEmpty()) {
      host.when(
          host.lt(Value.of(1), groups),
          () -> combinePartials(host, groups, groupSize).place(host, List.of()));
    }
  }

  /** The reduction's values after the nest, for which the host waits. */
  public List<Value> fetch(Builder host, Value groups, List<Value> initial) {
    return host.ifElse(
        reduction.isEmpty() ? Value.FALSE : host.lt(Value.of(0), groups),
        () -> reduction.combine(host, initial, reduction.load(host, totals, Value.of(0))),
        () -> initial);
  }

  private DispatchCode combinePartials(Builder host, Value count, int groupSize) {
    return DispatchCode.build(
        host,
        List.of(Value.of(1)),
        groupSize,
        null,
        device -> {
          List<Value> own =
              device.forLoop(
                  Counting.BRIEF,
                  Value.of(0),
                  count,
                  Value.of(USUAL_GROUPS),
                  reduction.identity(device),
                  (start, carried) -> addPartials(device, groupSize, start, count, carried));
          publish(device, groupSize, own, totals, Value.of(0));
        });
  }

  /** Every load is made, and dropped if need be, so that all are in flight at once. */
  private List<Value> addPartials(
      Builder device, int groupSize, Value start, Value count, List<Value> initial) {
    List<Value> identity = reduction.identity(device);
    Value first = device.add(start, DispatchCode.localId(device));
    return device.forLoop(
        Counting.BRIEF,
        Value.of(0),
        Value.of(USUAL_GROUPS / groupSize),
        Value.of(1),
        initial,
        (round, carried) -> {
          Value index = device.add(device.mul(round, groupSize), first);
          List<Value> part =
              reduction.load(device, partials, device.min(index, device.add(count, -1)));
          for (int i = 0; i < part.size(); i++) {
            part.set(i, device.select(device.lt(index, count), part.get(i), identity.get(i)));
          }
          return reduction.combine(device, carried, part);
        });
  }
}
