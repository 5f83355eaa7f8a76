package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.StagedLoop;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Builds a {@link StagedLoop}, a stretch at a time. The group fetches the next stretch of each load
 * while it runs the present one from shared memory.
 *
 * <p>Where bounds vary, the group runs the stretches that any of its iterations needs. Only those
 * that some iteration does not need whole test each step.
 */
final class SoftwarePipeline {
  /** The most instructions that a stretch of the loop may be unrolled to. */
  private static final int UNROLL_BUDGET = 8192;

  private final Builder device;
  private final TileLanes tile;
  private final TileShape shape;
  private final StagedLoop staged;
  private final List<Integer> lanes;
  private final Jam jam;
  private final Value start;
  private final Value length;
  private final List<StagingBuffer> stages = new ArrayList<>();
  private final List<Value> buffers = new ArrayList<>();

  /** The loop's body without the loads that are staged. */
  private final List<Instruction> unstaged;

  /** Prepares to run some lanes over so many steps, at least one, from a value of the counter. */
  SoftwarePipeline(
      TileLanes tile, StagedLoop staged, List<Integer> lanes, Value start, Value length) {
    this.device = tile.device;
    this.tile = tile;
    this.shape = tile.shape;
    this.staged = staged;
    this.lanes = lanes;
    this.jam = tile.jam.lanes(lanes);
    this.start = start;
    this.length = length;
    unstaged = new ArrayList<>(staged.loop().body().leading());
    for (StagedLoop.Load load : staged.loads()) {
      StagingBuffer stage = new StagingBuffer(load, shape);
      stages.add(stage);
      buffers.add(stage.allocate(device));
      unstaged.remove(load.load());
    }
  }

  /**
   * Binds the counters for a fetch, the loop's own moved back by whole runs if it is past the end.
   */
  void bindCounter(Rewriter lane, Value step, int run, int element) {
    lane.bind(tile.counters, jam.lane(0).map(tile.counters));
    lane.bind(
        staged.counter(), device.add(device.add(start, tile.within(step, length, run)), element));
  }

  /** Runs the whole loop, and gives what it carries in each lane. */
  List<Value> run(List<Value> initial) {
    if (!staged.isFixed()) {
      return runVarying(initial);
    }
    int carried = initial.size();
    List<Value> state = fetch(initial, Value.of(0));
    Value whole = Indices.quotient(device, length, shape.depth());
    List<Value> last = stretches(Value.of(0), whole, false, carried, state);
    Value rest = Indices.remainder(device, length, shape.depth());
    return device.ifElse(
        device.lt(Value.of(0), rest),
        () -> {
          share(whole, last.subList(carried, last.size()));
          return work(whole, rest, false, last.subList(0, carried));
        },
        () -> last.subList(0, carried));
  }

  private List<Value> runVarying(List<Value> initial) {
    Ops.For loop = staged.loop();
    Value from = stretchOf(loop.start(), AtomicOperation.MIN, false);
    Value to = device.max(from, stretchOf(loop.end(), AtomicOperation.MAX, true));
    Value wholeFrom = device.min(stretchOf(loop.start(), AtomicOperation.MAX, true), to);
    Value wholeTo = device.max(wholeFrom, stretchOf(loop.end(), AtomicOperation.MIN, false));
    int carried = initial.size();
    List<Value> state = fetch(initial, from);
    if (!staged.first().equals(staged.loop().start())) {
      state = stretches(from, wholeFrom, true, carried, state);
    }
    state = stretches(wholeFrom, wholeTo, false, carried, state);
    return stretches(wholeTo, to, true, carried, state).subList(0, carried);
  }

  /** The stretch in which the least or the greatest of the tile's starts or ends lies. */
  private Value stretchOf(Value original, AtomicOperation extreme, boolean roundUp) {
    Value bound = jam.lane(0).map(original);
    if (staged.ragged() && !bound.equals(original)) {
      for (Value other : new LinkedHashSet<>(jam.map(List.of(original)))) {
        bound = device.emit(Opcode.valueOf(extreme.name()), bound, other);
      }
      bound = tile.vote(extreme, Value.TRUE, bound);
    }
    Value step = device.sub(device.min(device.max(bound, start), staged.end()), start);
    return Indices.quotient(
        device, device.add(step, roundUp ? shape.depth() - 1 : 0), shape.depth());
  }

  /** Runs some stretches. The state is the carried values, and then the first stretch's fetches. */
  private List<Value> stretches(
      Value from, Value to, boolean masked, int carried, List<Value> state) {
    return device.range(
        from,
        to,
        state,
        (stretch, values) -> {
          share(stretch, values.subList(carried, values.size()));
          List<Value> next = fetch(List.of(), device.add(stretch, 1));
          Value count = Value.of(shape.depth());
          if (masked) {
            count = device.min(count, device.sub(length, device.mul(stretch, shape.depth())));
          }
          next.addAll(0, work(stretch, count, masked, values.subList(0, carried)));
          return next;
        });
  }

  private List<Value> fetch(List<Value> before, Value stretch) {
    List<Value> values = new ArrayList<>(before);
    stages.forEach(stage -> values.addAll(stage.fetch(device, tile, this, stretch)));
    return values;
  }

  private void share(Value stretch, List<Value> fetched) {
    Iterator<Value> values = fetched.iterator();
    for (int i = 0; i < stages.size(); i++) {
      stages.get(i).store(device, buffers.get(i), stretch, values);
    }
    DispatchCode.barrier(device);
  }

  private List<Value> work(Value stretch, Value count, boolean masked, List<Value> initial) {
    return device.ifElse(
        tile.isWorker(), () -> steps(stretch, count, masked, initial), () -> initial);
  }

  /** Runs the first steps of a stretch in every lane. */
  private List<Value> steps(Value stretch, Value count, boolean masked, List<Value> initial) {
    // The driver unrolls a brief loop of known length. One with few lanes is left to Unroll.
    boolean unrolled =
        shape.laneCount() > 2
            && lanes.size() * shape.depth() * staged.stepWeight() <= UNROLL_BUDGET;
    int stride = 1;
    for (StagingBuffer stage : stages) {
      // Adjacent steps are read together if they are in one trip.
      stride =
          stage.isByStep() && shape.laneCount() > 2 && count.isConstant() ? shape.wide() : stride;
    }
    int trip = stride;
    return device.forLoop(
        (count.isConstant() ? unrolled : shape.laneCount() > 2) ? Counting.BRIEF : Counting.UPWARD,
        Value.of(0),
        count,
        Value.of(trip),
        initial,
        (first, before) -> {
          List<Value> carried = before;
          for (int next = 0; next < trip; next++) {
            carried = step(stretch, device.add(first, next), masked, carried);
          }
          return carried;
        });
  }

  private List<Value> step(Value stretch, Value step, boolean masked, List<Value> carried) {
    Ops.For loop = staged.loop();
    Value counter = device.add(device.add(device.mul(stretch, shape.depth()), start), step);
    jam.bind(List.of(staged.counter()), Collections.nCopies(lanes.size(), counter));
    jam.bind(loop.carried(), carried);
    for (int i = 0; i < stages.size(); i++) {
      stages.get(i).read(device, buffers.get(i), stretch, step, tile.jam, lanes);
    }
    jam.visit(unstaged);
    List<Value> next = jam.map(loop.body().terminator().operands());
    for (int i = 0; masked && i < next.size(); i++) {
      Rewriter lane = jam.lane(i / loop.results().size());
      Value runs =
          device.and(
              device.le(lane.map(loop.start()), counter), device.lt(counter, lane.map(loop.end())));
      next.set(i, device.select(runs, next.get(i), carried.get(i)));
    }
    return next;
  }
}
