package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.Target;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Allocation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.plan.TeamShape;
import dev.merapi.translator.schedule.unroll.Widen;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes dispatches from the ways of running one nest, and finishes its reduction.
 *
 * <p>A reduction runs in a bounded number of groups, each of which takes the work of many adjacent
 * ones and leaves one partial result; one more group combines those. The tree depends on the
 * extents alone, so a floating-point result is the same on every run, streamed or not.
 *
 * <p>Whatever places a dispatch gives its number of groups, alone in a list, for {@link #finish}.
 */
public final class Launcher {
  /** So many groups fill a device. */
  private static final int USUAL_GROUPS = 1024;

  private static final int MOST_GROUPS = 32 * USUAL_GROUPS;

  /** Beyond so many iterations each, there are more groups, so that a launch can run in parts. */
  private static final int GROUP_ITERATIONS = 1 << 16;

  private static final int GROUP_ITERATIONS_WITH_LOOPS = 1 << 10;

  private static final int COMMON_SHARED_BYTES = 32 << 10;

  private final Builder host;
  private final LoopNest nest;
  private final Setting setting;
  private final NestReduction reduction;
  private final Outputs outputs;
  private @Nullable Deferral deferral;

  /** The arrays for each group's values, of length {@code mostGroups}, and for the nest's. */
  private record Outputs(Value mostGroups, List<Value> partials, List<Value> results) {
    static Outputs allocate(Builder host, LoopNest nest, @Nullable List<Value> cells) {
      int each =
          new Summary.Cache().of(nest.body()).hasLoop()
              ? GROUP_ITERATIONS_WITH_LOOPS
              : GROUP_ITERATIONS;
      Value wanted = host.convert(host.mul(nest.size(host), Value.of(1.0 / each)), Type.I32);
      Value most = host.min(host.max(wanted, Value.of(USUAL_GROUPS)), Value.of(MOST_GROUPS));
      return new Outputs(
          most,
          nest.reduction().allocate(host, Opcode.NEW_ARRAY, Allocation.SCRATCH, most),
          cells != null
              ? cells
              : nest.reduction().allocate(host, Opcode.NEW_ARRAY, Allocation.RESULT, Value.of(1)));
    }
  }

  public Launcher(Builder host, LoopNest nest, Setting setting) {
    this(host, nest, setting, Outputs.allocate(host, nest, null));
  }

  /** A launcher that puts the reduction's totals in these arrays, if they are given. */
  public Launcher(Builder host, LoopNest nest, Setting setting, @Nullable List<Value> cells) {
    this(host, nest, setting, Outputs.allocate(host, nest, cells));
  }

  private Launcher(Builder host, LoopNest nest, Setting setting, Outputs outputs) {
    this.host = host;
    this.nest = nest;
    this.setting = setting;
    this.reduction = nest.reduction();
    this.outputs = outputs;
  }

  /** A launcher for a nest that prepares for this one. */
  public Launcher beforehand(LoopNest other) {
    return new Launcher(host, other, setting.quiet());
  }

  /** This launcher, for dispatches that read more than the nest as written does. */
  public Launcher withoutFootprints() {
    return new Launcher(host, nest, setting.withoutFootprints(), outputs);
  }

  /** A launcher for a nest that takes this one's place, and which this launcher then finishes. */
  public Launcher instead(LoopNest other) {
    return new Launcher(host, other, setting.quiet(), outputs);
  }

  /**
   * The largest group up to this size that the device, and the reduction's shared arrays, allow.
   */
  public int groupSize(int wanted) {
    Target target = setting.target();
    int reduced = Math.max(1, reduction.types().size());
    for (Instruction inner :
        nest.body().contains(Opcode.PARALLEL) ? nest.body().flatten() : List.<Instruction>of()) {
      reduced += inner.opcode() == Opcode.PARALLEL ? inner.results().size() : 0;
    }
    // Bins may take half. The cap gives a precompiled reduction the same tree as a device's own.
    int room = Math.min(target.sharedBytes(), COMMON_SHARED_BYTES) / 3 / (Long.BYTES * reduced);
    return Integer.highestOneBit(Math.min(Math.min(wanted, target.groupSize()), Math.max(room, 1)));
  }

  /** A dispatch of the work, which accumulates into the bins' tables if they are given. */
  public DispatchCode dispatch(GroupMapping work, @Nullable Bins bins) {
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
        bins == null ? outputs.mostGroups() : host.min(bins.mostGroups(), outputs.mostGroups());
    int last = all.size() - 1;
    for (Value count : all.subList(0, last)) {
      real.add(host.min(count, left));
      left = host.emit(Opcode.DIV, left, host.max(real.get(real.size() - 1), Value.of(1)));
    }
    Value slabs = host.max(Indices.divideUp(host, all.get(last), left), Value.of(1));
    real.add(Indices.divideUp(host, all.get(last), slabs));
    List<Value> arrays = new ArrayList<>();
    for (int i = 0; i < outputs.results().size(); i++) {
      arrays.add(
          host.select(
              host.eq(product(real), Value.of(1)),
              outputs.results().get(i),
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
      @Nullable Bins bins,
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
    publish(device, work.groupSize(), own, arrays, slot);
  }

  private void publish(
      Builder device, int groupSize, List<Value> own, List<Value> arrays, Value slot) {
    List<Value> total = TeamShape.whole(groupSize).across(device, reduction, own);
    device.when(
        device.eq(DispatchCode.localId(device), Value.of(0)),
        () -> reduction.store(device, arrays, slot, total));
  }

  private static List<Value> ids(Builder device, List<Value> groups) {
    List<Value> ids = new ArrayList<>();
    for (int axis = 0; axis < groups.size(); axis++) {
      ids.add(DispatchCode.groupId(device, axis));
    }
    return ids;
  }

  private Value product(List<Value> factors) {
    Value product = Value.of(1);
    for (Value factor : factors) {
      product = host.mul(product, factor);
    }
    return product;
  }

  /** Places a dispatch as it is. */
  public List<Value> place(Supplier<DispatchCode> dispatch) {
    return whenPicked(() -> placeNow(dispatch.get()));
  }

  /** Places a dispatch with the merged accesses that need no assumption. */
  public List<Value> placeNarrow(Supplier<DispatchCode> dispatch) {
    return place(() -> narrow(dispatch.get()));
  }

  /** Places a dispatch, with wide accesses for the launches that allow them. */
  public List<Value> placeWide(Supplier<DispatchCode> wanted) {
    return whenPicked(
        () -> {
          DispatchCode dispatch = wanted.get();
          return placeEither(Value.TRUE, dispatch, () -> dispatch);
        });
  }

  /**
   * Places a dispatch with wide accesses, for the launches that meet a condition and are aligned,
   * and another for the rest.
   */
  public List<Value> placeWide(
      Value allowed, Supplier<DispatchCode> wanted, Supplier<DispatchCode> otherwise) {
    return allowed.is(0)
        ? placeNarrow(otherwise)
        : whenPicked(() -> placeEither(allowed, wanted.get(), otherwise));
  }

  private List<Value> placeEither(
      Value allowed, DispatchCode wanted, Supplier<DispatchCode> otherwise) {
    Assumptions aligned = new Assumptions(host);
    Region wide = Widen.apply(host, wanted.body(), aligned, true);
    // Any merge of global accesses assumes something, if only that the array is aligned.
    if (aligned.condition().is(1)) {
      remark("no wide accesses: none are adjacent");
      return placeNow(narrow(otherwise.get()));
    }
    remark("wide loads and stores, where the arrays are aligned");
    return host.ifElse(
        host.and(allowed, aligned.condition()),
        () -> placeNow(wanted.with(wide)),
        () -> placeNarrow(otherwise));
  }

  private DispatchCode narrow(DispatchCode dispatch) {
    return dispatch.with(Widen.apply(host, dispatch.body(), new Assumptions(host), false));
  }

  private List<Value> placeNow(DispatchCode dispatch) {
    if (setting.announcesFootprints() && !reduction.readsMemory()) {
      FootprintHints.announce(host, nest, dispatch.slab());
    }
    dispatch.place(host);
    return List.of(product(dispatch.groups()));
  }

  /** Places dispatches that are built, where the setting allows, only once a launch gets here. */
  public List<Value> whenPicked(Supplier<List<Value>> placing) {
    if (!setting.defers()) {
      return placing.get();
    }
    if (deferral == null) {
      List<Region> code = new ArrayList<>(List.of(nest.body()));
      code.addAll(reduction.code());
      List<Value> others = new ArrayList<>(nest.extents());
      others.add(outputs.mostGroups());
      others.addAll(outputs.partials());
      others.addAll(outputs.results());
      deferral = new Deferral(host, code, others);
    }
    return deferral.defer(placing);
  }

  public Target target() {
    return setting.target();
  }

  /** Tells the user of a way in which the nest may run. */
  public void remark(String text) {
    setting.remark(text);
  }

  /** The reduction's values after the nest, given what placing its dispatch gave. */
  public List<Value> finish(List<Value> placed, List<Value> initial) {
    if (reduction.isEmpty()) {
      return initial;
    }
    Value count = combineIfSeveral(placed);
    return host.ifElse(
        host.lt(Value.of(0), count),
        () ->
            reduction.combine(host, initial, reduction.load(host, outputs.results(), Value.of(0))),
        () -> initial);
  }

  /** As {@link #finish}, but only leaves the totals in their arrays, so the host need not wait. */
  public void finishOnDevice(List<Value> placed) {
    Value count = combineIfSeveral(placed);
    host.when(
        host.le(count, Value.of(0)),
        () -> reduction.store(host, outputs.results(), Value.of(0), reduction.identity(host)));
  }

  /** Gives the number of groups that ran. A single one has left the totals itself. */
  private Value combineIfSeveral(List<Value> placed) {
    Value count = placed.get(0);
    host.when(host.lt(Value.of(1), count), () -> combinePartials(count).place(host));
    return count;
  }

  private DispatchCode combinePartials(Value count) {
    int groupSize = groupSize(256);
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
          publish(device, groupSize, own, outputs.results(), Value.of(0));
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
              reduction.load(device, outputs.partials(), device.min(index, device.add(count, -1)));
          for (int i = 0; i < part.size(); i++) {
            part.set(i, device.select(device.lt(index, count), part.get(i), identity.get(i)));
          }
          return reduction.combine(device, carried, part);
        });
  }
}
