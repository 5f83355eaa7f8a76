package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.AtomicOperation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Contraction} a tile to a group. The group fetches a stretch of each staged load
 * into shared memory, and each invocation runs that stretch of the loop for a block of iterations,
 * whose values stay in registers. Iterations past an edge repeat a real one, and store nothing.
 */
final class TileMapping implements GroupMapping {
  /** The most instructions that a stretch of the loop may be unrolled to. */
  private static final int UNROLL_BUDGET = 8192;

  private final Contraction contraction;
  private final LoopNest nest;
  private final TileShape shape;
  private final Value steps;
  private final @Nullable TileSplit parts;
  private final List<StagingBuffer> stages = new ArrayList<>();

  /** The loop's body without the loads that are staged. */
  private final List<Instruction> unstaged;

  private final List<Value> groups = new ArrayList<>();

  /** A tiling for a loop that runs at least once. Each of its parts has groups of its own. */
  TileMapping(Builder host, Contraction contraction, TileShape shape, @Nullable TileSplit parts) {
    this.contraction = contraction;
    this.nest = contraction.nest();
    this.shape = shape;
    this.steps = contraction.length(host);
    this.parts = parts;
    for (int place = 0; place < nest.rank(); place++) {
      groups.add(Indices.divideUp(host, contraction.extent(place), Value.of(shape.span(place))));
    }
    if (parts != null) {
      groups.set(0, host.mul(groups.get(0), parts.count));
    }
    unstaged = new ArrayList<>(contraction.loop().body().leading());
    for (Contraction.Staged staged : contraction.staged()) {
      stages.add(new StagingBuffer(staged, shape));
      unstaged.remove(staged.load());
    }
  }

  @Override
  public List<Value> groups() {
    return groups;
  }

  @Override
  public int groupSize() {
    return shape.groupSize();
  }

  @Override
  public Slab slab() {
    int last = nest.rank() - 1;
    return new Slab(last, contraction.order().get(last), Value.of(shape.span(last)), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    new Invocation(device, group).build();
    return reduced;
  }

  /** The code of one invocation. */
  private final class Invocation implements StagingBuffer.Origin {
    private final Builder device;
    private final List<Value> group;
    private final int lanes = shape.laneCount();
    private final Jam jam;
    private final List<Value> buffers = new ArrayList<>();

    /** How many adjacent lanes are in the nest or out of it together. */
    private final int together = Math.min(shape.run(), shape.adjacentLanes(0));

    private final Value part;
    private final Value start;
    private final Value length;

    Invocation(Builder device, List<Value> group) {
      this.device = device;
      this.group = new ArrayList<>(group);
      if (parts == null) {
        this.part = Value.of(0);
        this.start = contraction.loop().operand(0);
        this.length = steps;
      } else {
        this.group.set(0, device.emit(Opcode.UNSIGNED_DIV, group.get(0), parts.count));
        this.part = device.emit(Opcode.UNSIGNED_REM, group.get(0), parts.count);
        Value before = device.mul(part, parts.length);
        this.start = device.add(contraction.loop().operand(0), before);
        this.length = device.min(parts.length, device.sub(steps, before));
      }
      this.jam = new Jam(device, lanes);
    }

    void build() {
      for (int lane = 0; lane < lanes; lane++) {
        for (int place = 0; place < nest.rank(); place++) {
          int run = place == 0 ? together : 1;
          int element = shape.laneAlong(0, lane) % run;
          bindIndex(
              jam.lane(lane),
              place,
              device.add(shape.position(device, place, lane), -element),
              run,
              element);
        }
      }
      jam.visit(contraction.prologue());
      device.when(anyActive(), this::compute);
    }

    @Override
    public void bindIndex(Rewriter lane, int place, Value position, int run, int element) {
      if (place >= 0 && place < nest.rank()) {
        Value index = within(index(place, position), contraction.extent(place), run);
        lane.bind(contraction.index(place), device.add(index, element));
      }
    }

    @Override
    public void bindCounter(Rewriter lane, Value step, int run, int element) {
      Value counter = device.add(start, within(step, length, run));
      lane.bind(contraction.counter(), device.add(counter, element));
    }

    private Value index(int place, Value position) {
      return device.add(device.mul(group.get(place), shape.span(place)), position);
    }

    private Value within(Value index, Value extent, int run) {
      Value last = device.add(Indices.quotient(device, extent, run), -1);
      return device.mul(device.min(Indices.quotient(device, index, run), last), run);
    }

    private Value isWorker() {
      return shape.workers() == shape.groupSize()
          ? Value.TRUE
          : device.lt(DispatchCode.localId(device), Value.of(shape.workers()));
    }

    private Value isActive(int lane) {
      Value active = isWorker();
      for (int place = 0; place < Math.min(2, nest.rank()); place++) {
        active =
            device.and(
                active,
                device.lt(
                    index(place, shape.position(device, place, lane)), contraction.extent(place)));
      }
      for (Contraction.Mask mask : contraction.masks()) {
        Value condition = jam.lane(lane).map(mask.condition());
        active = device.and(active, mask.truth() ? condition : device.not(condition));
      }
      return active;
    }

    /** Whether any iteration of the tile passes the masks; the same for the whole group. */
    private Value anyActive() {
      if (contraction.masks().isEmpty()) {
        return Value.TRUE;
      }
      Value any = Value.FALSE;
      for (int lane = 0; lane < lanes; lane++) {
        any = device.or(any, isActive(lane));
      }
      Value zero = Value.of(0);
      Value flag = device.emit(Opcode.SHARED_ARRAY, 1, Type.I32.array(), Value.of(1));
      device.when(
          device.eq(DispatchCode.localId(device), zero), () -> device.store(flag, zero, zero));
      DispatchCode.barrier(device);
      device.when(
          any,
          () -> device.emit(Opcode.ATOMIC, AtomicOperation.OR, Type.I32, flag, zero, Value.of(1)));
      DispatchCode.barrier(device);
      return device.emit(Opcode.NE, device.load(flag, zero), zero);
    }

    private void compute() {
      stages.forEach(stage -> buffers.add(stage.allocate(device)));
      Instruction loop = contraction.loop();
      List<Value> state = new ArrayList<>();
      for (int lane = 0; lane < lanes; lane++) {
        state.addAll(
            parts == null
                ? jam.lane(lane).map(loop.operandsFrom(3))
                : parts.initial(jam.lane(lane)));
      }
      jam.bind(loop.results(), stretches(state));
      for (int lane = 0; lane < lanes; lane += together) {
        Jam run = jam.lanes(lane, lane + together);
        device.when(isActive(lane), () -> finish(run));
      }
    }

    /** Runs the whole loop in every lane, and gives what it carries. */
    private List<Value> stretches(List<Value> initial) {
      int carried = initial.size();
      List<Value> state = new ArrayList<>(initial);
      state.addAll(fetch(Value.of(0)));
      Value whole = Indices.quotient(device, length, shape.depth());
      List<Value> last =
          LoopForms.repeat(
              device,
              whole,
              state,
              (stretch, values) -> {
                share(stretch, values.subList(carried, values.size()));
                // The next stretch is on its way while this one is worked on.
                List<Value> next = fetch(device.add(stretch, 1));
                next.addAll(0, work(stretch, Value.of(shape.depth()), values.subList(0, carried)));
                return next;
              });
      Value rest = Indices.remainder(device, length, shape.depth());
      return device.ifElse(
          device.lt(Value.of(0), rest),
          () -> {
            share(whole, last.subList(carried, last.size()));
            return work(whole, rest, last.subList(0, carried));
          },
          () -> last.subList(0, carried));
    }

    private void finish(Jam run) {
      if (parts == null) {
        run.visit(contraction.epilogue());
        return;
      }
      for (int lane = 0; lane < together; lane++) {
        parts.store(device, run.lane(lane), part);
      }
    }

    private List<Value> fetch(Value stretch) {
      List<Value> values = new ArrayList<>();
      stages.forEach(stage -> values.addAll(stage.fetch(device, this, stretch)));
      return values;
    }

    private void share(Value stretch, List<Value> fetched) {
      Iterator<Value> values = fetched.iterator();
      for (int i = 0; i < stages.size(); i++) {
        stages.get(i).store(device, buffers.get(i), stretch, values);
      }
      DispatchCode.barrier(device);
    }

    private List<Value> work(Value stretch, Value count, List<Value> initial) {
      return device.ifElse(isWorker(), () -> steps(stretch, count, initial), () -> initial);
    }

    /** Runs the first steps of a stretch in every lane. */
    private List<Value> steps(Value stretch, Value count, List<Value> initial) {
      // The driver unrolls a brief loop of known length. One with few lanes is left to Unroll.
      boolean unrolled =
          lanes > 2 && lanes * shape.depth() * contraction.stepWeight() <= UNROLL_BUDGET;
      int stride = 1;
      for (StagingBuffer stage : stages) {
        // Adjacent steps are read together if they are in one trip.
        stride = stage.isByStep() && lanes > 2 && count.isConstant() ? shape.wide() : stride;
      }
      int trip = stride;
      return device.forLoop(
          (count.isConstant() ? unrolled : lanes > 2) ? Counting.BRIEF : Counting.UPWARD,
          Value.of(0),
          count,
          Value.of(trip),
          initial,
          (first, before) -> {
            List<Value> carried = before;
            for (int next = 0; next < trip; next++) {
              carried = step(stretch, device.add(first, next), carried);
            }
            return carried;
          });
    }

    private List<Value> step(Value stretch, Value step, List<Value> carried) {
      Region body = contraction.loop().body();
      Value counter = device.add(device.add(device.mul(stretch, shape.depth()), start), step);
      jam.bind(List.of(contraction.counter()), Collections.nCopies(lanes, counter));
      jam.bind(body.parametersFrom(1), carried);
      for (int i = 0; i < stages.size(); i++) {
        stages.get(i).read(device, buffers.get(i), stretch, step, jam);
      }
      jam.visit(unstaged);
      return jam.map(body.terminator().operands());
    }
  }
}
