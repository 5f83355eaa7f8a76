package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.AtomicOperation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs a {@link Contraction} a tile to a group. The group fetches a stretch of each staged load
 * into shared memory, and each invocation runs that stretch of the loop for a block of iterations,
 * whose values stay in registers. Iterations past an edge repeat the last real one, and store
 * nothing.
 */
final class Tile implements Work {
  /**
   * A tile's sizes, each a power of two; lists give columns, then rows.
   *
   * @param invocations the group's shape
   * @param lanes one invocation's block
   * @param depth the length of a stretch
   * @param run how many adjacent elements one fetch takes; it must divide the extents
   */
  record Shape(List<Integer> invocations, List<Integer> lanes, int depth, int run) {
    int span(int place) {
      return place < 0 ? 1 : invocations.get(place) * lanes.get(place);
    }

    /** The distance between two steps of the loop in shared memory, padded to spread over banks. */
    int pitch(int place) {
      return place < 0 ? 1 : span(place) + WIDE;
    }
  }

  static final int BUFFERS = Knob.of("buffers", 2);

  private static final int WIDE = 4;

  /** The most instructions that a stretch of the loop may be unrolled to. */
  private static final int UNROLL_BUDGET = 4096;

  private final Contraction contraction;
  private final Nest nest;
  private final Shape shape;
  private final Value length;
  private final List<Value> groups = new ArrayList<>();

  /** A tiling for a loop that runs {@code length} times, which is positive. */
  Tile(Builder host, Contraction contraction, Shape shape, Value length) {
    this.contraction = contraction;
    this.nest = contraction.nest();
    this.shape = shape;
    this.length = length;
    for (int place = 0; place < nest.rank(); place++) {
      groups.add(Loops.divideUp(host, extent(place), Value.of(span(place))));
    }
  }

  private int span(int place) {
    return place < 2 ? shape.span(place) : 1;
  }

  private Value extent(int place) {
    return nest.extents().get(contraction.order().get(place));
  }

  private Value index(int place) {
    return nest.index(contraction.order().get(place));
  }

  @Override
  public List<Value> groups() {
    return groups;
  }

  @Override
  public int groupSize() {
    return shape.invocations.get(0) * shape.invocations.get(1);
  }

  @Override
  public Slab slab() {
    int last = nest.rank() - 1;
    return new Slab(last, contraction.order().get(last), Value.of(span(last)), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    new Invocation(device, group).build();
    return reduced;
  }

  /** The code of one invocation. Its lanes are numbered along columns first. */
  private final class Invocation {
    private final Builder device;
    private final List<Value> group;
    private final int columns = shape.lanes.get(0);
    private final int lanes = columns * shape.lanes.get(1);
    private final Jam jam;
    private final List<Value> buffers = new ArrayList<>();

    Invocation(Builder device, List<Value> group) {
      this.device = device;
      this.group = group;
      this.jam = new Jam(device, lanes);
    }

    void build() {
      for (int lane = 0; lane < lanes; lane++) {
        for (int place = 0; place < nest.rank(); place++) {
          int element = place < 2 ? laneAlong(place, lane) % shape.run : 0;
          Value first = place < 2 ? device.add(position(place, lane), -element) : Value.of(0);
          jam.lane(lane).bind(index(place), device.add(clamped(place, first), element));
        }
      }
      jam.visit(contraction.prologue());
      device.when(anyActive(), this::compute);
    }

    private int laneAlong(int place, int lane) {
      return place == 0 ? lane % columns : lane / columns;
    }

    /** A lane's place in the tile: an invocation takes runs of four, which it reads as one. */
    private Value position(int place, int lane) {
      Value local = Dispatch.localId(device);
      Value own =
          place == 0
              ? remainder(local, shape.invocations.get(0))
              : quotient(local, shape.invocations.get(0));
      int run = Math.min(WIDE, shape.lanes.get(place));
      int along = laneAlong(place, lane);
      return device.add(
          device.mul(own, run),
          (long) along / run * run * shape.invocations.get(place) + along % run);
    }

    /** The index at a position, moved back by whole runs if it is past the edge. */
    private Value clamped(int place, Value position) {
      return place == 2
          ? group.get(2)
          : within(unclamped(place, position), extent(place), shape.run);
    }

    private Value unclamped(int place, Value position) {
      return device.add(device.mul(group.get(place), span(place)), position);
    }

    private Value within(Value index, Value extent, int run) {
      return device.mul(
          device.min(quotient(index, run), device.add(quotient(extent, run), -1)), run);
    }

    private Value quotient(Value number, int powerOfTwo) {
      return device.emit(Opcode.UNSIGNED_SHR, number, Value.of(Loops.log2(powerOfTwo)));
    }

    private Value remainder(Value number, int powerOfTwo) {
      return device.and(number, Value.of(powerOfTwo - 1));
    }

    private Value isActive(int lane) {
      Value active = Value.TRUE;
      for (int place = 0; place < Math.min(2, nest.rank()); place++) {
        active =
            device.and(active, device.lt(unclamped(place, position(place, lane)), extent(place)));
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
      device.when(device.eq(Dispatch.localId(device), zero), () -> device.store(flag, zero, zero));
      Dispatch.barrier(device);
      device.when(
          any,
          () -> device.emit(Opcode.ATOMIC, AtomicOperation.OR, Type.I32, flag, zero, Value.of(1)));
      Dispatch.barrier(device);
      return device.emit(Opcode.NE, device.load(flag, zero), zero);
    }

    private void compute() {
      for (Contraction.Staged staged : contraction.staged()) {
        Value size = Value.of(BUFFERS * shape.depth * shape.pitch(staged.place()));
        Type type = staged.load().result().type();
        buffers.add(device.emit(Opcode.SHARED_ARRAY, 16 / type.kind().bytes(), type.array(), size));
      }
      Instruction loop = contraction.loop();
      List<Value> state = jam.map(loop.operandsFrom(3));
      int carried = state.size();
      state.addAll(fetch(Value.of(0)));
      Value whole = quotient(length, shape.depth);
      List<Value> last =
          Loops.repeat(
              device,
              whole,
              state,
              (stretch, values) -> {
                share(stretch, values.subList(carried, values.size()));
                // The next stretch is on its way while this one is worked on.
                List<Value> next = fetch(device.add(stretch, 1));
                next.addAll(0, steps(stretch, Value.of(shape.depth), values.subList(0, carried)));
                return next;
              });
      share(whole, last.subList(carried, last.size()));
      jam.bind(
          loop.results(), steps(whole, remainder(length, shape.depth), last.subList(0, carried)));
      for (int lane = 0; lane < lanes; lane += shape.run) {
        Jam run = jam.lanes(lane, lane + shape.run);
        device.when(isActive(lane), () -> run.visit(contraction.epilogue()));
      }
    }

    /**
     * The step of the loop, and the place in the tile, of an element that this invocation fetches.
     */
    private record Cell(Value step, Value position, int element, boolean alongLoop) {}

    private List<Cell> cells(Contraction.Staged staged) {
      int span = shape.span(staged.place());
      boolean alongLoop = staged.alongLoop() || staged.place() < 0;
      int runs = shape.depth * span / shape.run;
      int perLine = (alongLoop ? shape.depth : span) / shape.run;
      List<Cell> cells = new ArrayList<>();
      for (int first = 0; first < runs; first += groupSize()) {
        Value number = device.add(Dispatch.localId(device), first);
        number = runs < groupSize() ? remainder(number, runs) : number;
        Value along = device.mul(remainder(number, perLine), shape.run);
        Value across = quotient(number, perLine);
        for (int element = 0; element < shape.run; element++) {
          cells.add(
              new Cell(alongLoop ? along : across, alongLoop ? across : along, element, alongLoop));
        }
      }
      return cells;
    }

    /** Loads this invocation's part of a stretch from global memory. */
    private List<Value> fetch(Value stretch) {
      List<Value> values = new ArrayList<>();
      for (Contraction.Staged staged : contraction.staged()) {
        List<Cell> cells = cells(staged);
        Jam fetches = new Jam(device, cells.size());
        for (int i = 0; i < cells.size(); i++) {
          Cell cell = cells.get(i);
          Value step = device.add(device.mul(stretch, shape.depth), cell.step);
          step = within(step, length, cell.alongLoop ? shape.run : 1);
          Value counter = device.add(contraction.loop().operand(0), step);
          fetches
              .lane(i)
              .bind(contraction.counter(), device.add(counter, cell.alongLoop ? cell.element : 0));
          if (staged.place() >= 0) {
            int place = staged.place();
            Value index =
                within(
                    unclamped(place, cell.position), extent(place), cell.alongLoop ? 1 : shape.run);
            fetches
                .lane(i)
                .bind(index(place), device.add(index, cell.alongLoop ? 0 : cell.element));
          }
          if (nest.rank() == 3) {
            fetches.lane(i).bind(index(2), group.get(2));
          }
        }
        fetches.visit(staged.slice());
        values.addAll(fetches.map(staged.load().results()));
      }
      return values;
    }

    /** Stores what {@link #fetch} gave into shared memory, and waits for the rest of the group. */
    private void share(Value stretch, List<Value> fetched) {
      if (BUFFERS == 1) {
        Dispatch.barrier(device);
      }
      Iterator<Value> values = fetched.iterator();
      for (int i = 0; i < buffers.size(); i++) {
        Contraction.Staged staged = contraction.staged().get(i);
        for (Cell cell : cells(staged)) {
          Value step = device.add(cell.step, cell.alongLoop ? cell.element : 0);
          Value position = device.add(cell.position, cell.alongLoop ? 0 : cell.element);
          device.store(buffers.get(i), slot(staged, stretch, step, position), values.next());
        }
      }
      Dispatch.barrier(device);
    }

    // Stretches take turns in two halves, so one barrier for each is enough.
    private Value slot(Contraction.Staged staged, Value stretch, Value step, Value position) {
      Value line = device.add(device.mul(remainder(stretch, BUFFERS), shape.depth), step);
      return staged.place() < 0
          ? line
          : device.add(device.mul(line, shape.pitch(staged.place())), position);
    }

    /** Runs the first steps of a stretch in every lane. */
    private List<Value> steps(Value stretch, Value count, List<Value> initial) {
      Region body = contraction.loop().body();
      List<Instruction> unstaged = new ArrayList<>(body.leading());
      contraction.staged().forEach(staged -> unstaged.remove(staged.load()));
      boolean unrolled = lanes > 1 && lanes * shape.depth * weight(unstaged) <= UNROLL_BUDGET;
      return device.forLoop(
          unrolled || !count.isConstant() ? Counting.BRIEF : Counting.UPWARD,
          Value.of(0),
          count,
          Value.of(1),
          initial,
          (step, carried) -> {
            Value counter =
                device.add(
                    device.add(device.mul(stretch, shape.depth), contraction.loop().operand(0)),
                    step);
            jam.bind(List.of(contraction.counter()), Collections.nCopies(lanes, counter));
            jam.bind(body.parametersFrom(1), carried);
            Map<List<Value>, Value> loaded = new HashMap<>();
            for (int i = 0; i < buffers.size(); i++) {
              Contraction.Staged staged = contraction.staged().get(i);
              for (int lane = 0; lane < lanes; lane++) {
                Value position = staged.place() < 0 ? Value.of(0) : position(staged.place(), lane);
                List<Value> address =
                    List.of(buffers.get(i), slot(staged, stretch, step, position));
                jam.lane(lane)
                    .bind(
                        staged.load().result(),
                        loaded.computeIfAbsent(
                            address, key -> device.load(key.get(0), key.get(1))));
              }
            }
            jam.visit(unstaged);
            return jam.map(body.terminator().operands());
          });
    }

    private int weight(List<Instruction> instructions) {
      Set<Instruction> addressing = new HashSet<>();
      contraction.staged().forEach(staged -> addressing.addAll(staged.slice()));
      int weight = 0;
      for (Instruction instruction : instructions) {
        weight += addressing.contains(instruction) ? 0 : Loops.weight(instruction);
      }
      return weight;
    }
  }
}
