package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.NestReduction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a dispatch of a {@link GroupMapping}, in fewer groups if they must leave partial results.
 */
final class Launcher {
  private final Builder host;
  private final NestReduction reduction;
  private final PartialResults outputs;

  Launcher(Builder host, NestReduction reduction, PartialResults outputs) {
    this.host = host;
    this.reduction = reduction;
    this.outputs = outputs;
  }

  /** A dispatch of the work, which accumulates into the bins' tables if they are given. */
  DispatchCode dispatch(GroupMapping work, @Nullable SharedBins bins) {
    List<Value> all = work.groups();
    if (reduction.isEmpty() && bins == null) {
      return DispatchCode.build(
          host,
          all,
          work.groupSize(),
          work.slab(),
          device -> work.run(device, ids(device, all), List.of()));
    }
    List<Value> real = new ArrayList<>();
    Value left =
        bins == null ? outputs.mostGroups() : host.min(bins.mostGroups, outputs.mostGroups());
    int last = all.size() - 1;
    for (Value count : all.subList(0, last)) {
      real.add(host.min(count, left));
      left = host.emit(Opcode.DIV, left, host.max(real.get(real.size() - 1), Value.of(1)));
    }
    Value slabs = host.max(Indices.divideUp(host, all.get(last), left), Value.of(1));
    real.add(Indices.divideUp(host, all.get(last), slabs));
    List<Value> arrays = new ArrayList<>();
    for (int i = 0; i < outputs.totals().size(); i++) {
      arrays.add(
          host.select(
              host.eq(Indices.product(host, real), Value.of(1)),
              outputs.totals().get(i),
              outputs.partials().get(i)));
    }
    return DispatchCode.build(
        host,
        real,
        work.groupSize(),
        work.slab().times(host, slabs),
        device -> sweep(device, work, bins, real, slabs, arrays));
  }

  /**
   * A group takes {@code slabs} adjacent steps along the last axis, and spaced ones along others.
   */
  private void sweep(
      Builder device,
      GroupMapping work,
      @Nullable SharedBins bins,
      List<Value> real,
      Value slabs,
      List<Value> arrays) {
    List<Value> ids = ids(device, real);
    int last = ids.size() - 1;
    Value first = device.mul(ids.get(last), slabs);
    Value taken = device.min(slabs, device.sub(work.groups().get(last), first));
    Supplier<List<Value>> share =
        () ->
            LoopForms.sweep(
                device,
                LoopForms.plus(ids.subList(0, last), first),
                LoopForms.plus(work.groups().subList(0, last), device.add(first, taken)),
                LoopForms.plus(real.subList(0, last), Value.of(1)),
                reduction.identity(device),
                (group, carried) -> work.run(device, group, carried));
    List<Value> own;
    if (bins == null) {
      own = share.get();
    } else {
      bins.open(device, work.groupSize());
      own = bins.redirect(device, device.yielding(List.of(), share));
      bins.close(device);
    }
    Value slot = Value.of(0);
    for (int axis = ids.size() - 1; axis >= 0; axis--) {
      slot = device.add(device.mul(slot, real.get(axis)), ids.get(axis));
    }
    outputs.publish(device, work.groupSize(), own, arrays, slot);
  }

  private static List<Value> ids(Builder device, List<Value> groups) {
    List<Value> ids = new ArrayList<>();
    for (int axis = 0; axis < groups.size(); axis++) {
      ids.add(DispatchCode.groupId(device, axis));
    }
    return ids;
  }
}
