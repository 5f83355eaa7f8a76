package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * One load of a {@link Contraction}, on its way through shared memory. Stretches take turns in two
 * halves of the buffer, so one barrier for each is enough.
 */
public final class StagingBuffer {
  private static final int HALVES = 2;

  /** From this depth, the stores that transpose a stretch would crowd into a few banks. */
  private static final int DEEP = 32;

  /** Where the group is in its nest. */
  interface Origin {
    /** Binds the nest's index along an axis, moved back by whole runs if it is past the edge. */
    void bindIndex(Rewriter lane, int place, Value position, int run, int element);

    /** Binds the loop's counter likewise. */
    void bindCounter(Rewriter lane, Value step, int run, int element);
  }

  /**
   * An element that an invocation fetches: how far its run starts from the invocation's first, and
   * its number within that run.
   */
  private record Cell(int steps, int positions, int element) {}

  private final Contraction.Staged staged;
  private final TileShape shape;
  private final boolean alongLoop;

  /** Whether steps are adjacent in the buffer, which then lists its lanes by rank. */
  private final boolean byStep;

  StagingBuffer(Contraction.Staged staged, TileShape shape) {
    this.staged = staged;
    this.shape = shape;
    this.alongLoop = staged.alongLoop() || staged.place() < 0;
    // A square tile reads its buffers so often that single fetches repay their transposing.
    boolean isDeep = shape.depth() >= DEEP && (shape.run() > 1 || shape.span(0) != shape.span(1));
    this.byStep = staged.place() < 0 || (alongLoop && (shape.laneCount() == 1 || isDeep));
  }

  boolean isByStep() {
    return byStep;
  }

  public Instruction load() {
    return staged.load();
  }

  /** The distance between two lines of the buffer, padded so that they start in different banks. */
  private int pitch() {
    return (byStep ? shape.depth() : span()) + (alongLoop ? shape.wide() : 0);
  }

  private int span() {
    return shape.span(staged.place());
  }

  private int half() {
    return (byStep ? span() : shape.depth()) * pitch();
  }

  private Type type() {
    return load().result().type();
  }

  /** The most shared memory that the stages of a contraction take, however they fetch. */
  public static int bytes(Contraction contraction, TileShape shape) {
    int bytes = 0;
    for (Contraction.Staged staged : contraction.staged()) {
      StagingBuffer stage = new StagingBuffer(staged, shape.withWideFetches());
      bytes += HALVES * stage.half() * stage.type().kind().bytes();
    }
    return bytes;
  }

  public Value allocate(Builder device) {
    return device.emit(
        Opcode.SHARED_ARRAY, 16 / type().kind().bytes(), type().array(), Value.of(HALVES * half()));
  }

  private int runs() {
    return shape.depth() * span() / shape.run();
  }

  /** How many runs lie side by side in memory. */
  private int runsInLine() {
    return (alongLoop ? shape.depth() : span()) / shape.run();
  }

  private List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    for (int first = 0; first < runs(); first += shape.groupSize()) {
      int along = first % runsInLine() * shape.run();
      int across = first / runsInLine();
      for (int element = 0; element < shape.run(); element++) {
        cells.add(alongLoop ? new Cell(along, across, element) : new Cell(across, along, element));
      }
    }
    return cells;
  }

  /** Where this invocation's first run starts: along its line in memory, or across the lines. */
  private Value firstRun(Builder device, boolean along) {
    Value own = DispatchCode.localId(device);
    own = runs() < shape.groupSize() ? Indices.remainder(device, own, runs()) : own;
    int width = Math.min(runsInLine(), shape.groupSize());
    if (along) {
      return device.mul(Indices.remainder(device, own, width), shape.run());
    }
    return span() == 1 ? Value.of(0) : Indices.quotient(device, own, width);
  }

  /** Loads this invocation's part of a stretch from global memory. */
  List<Value> fetch(Builder device, Origin origin, Value stretch) {
    List<Cell> cells = cells();
    Value firstStep = device.add(device.mul(stretch, shape.depth()), firstRun(device, alongLoop));
    Jam jam = new Jam(device, cells.size());
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      origin.bindCounter(
          jam.lane(i),
          device.add(firstStep, cell.steps),
          alongLoop ? shape.run() : 1,
          alongLoop ? cell.element : 0);
      Value position = device.add(firstRun(device, !alongLoop), cell.positions);
      origin.bindIndex(
          jam.lane(i),
          staged.place(),
          byStep ? shape.positionOfRank(device, staged.place(), position) : position,
          alongLoop ? 1 : shape.run(),
          alongLoop ? 0 : cell.element);
      origin.bindIndex(jam.lane(i), 2, Value.of(0), 1, 0);
    }
    jam.visit(staged.slice());
    return jam.map(load().results());
  }

  /** Stores what {@link #fetch} gave into the buffer, at constant distances from one address. */
  public void store(Builder device, Value buffer, Value stretch, Iterator<Value> fetched) {
    Value first = slot(device, stretch, firstRun(device, alongLoop), firstRun(device, !alongLoop));
    for (Cell cell : cells()) {
      int steps = cell.steps + (alongLoop ? cell.element : 0);
      int positions = cell.positions + (alongLoop ? 0 : cell.element);
      int distance = byStep ? positions * pitch() + steps : steps * pitch() + positions;
      device.store(buffer, device.add(first, distance), fetched.next());
    }
  }

  /** Binds the load's result in every lane to its value at a step of a stretch. */
  void read(Builder device, Value buffer, Value stretch, Value step, Jam jam) {
    Map<Value, Value> loaded = new HashMap<>();
    for (int lane = 0; lane < shape.laneCount(); lane++) {
      Value position =
          byStep
              ? shape.rank(device, staged.place(), lane)
              : shape.position(device, staged.place(), lane);
      Value slot = slot(device, stretch, step, position);
      jam.lane(lane)
          .bind(load().result(), loaded.computeIfAbsent(slot, index -> device.load(buffer, index)));
    }
  }

  private Value slot(Builder device, Value stretch, Value step, Value position) {
    Value start = device.mul(Indices.remainder(device, stretch, HALVES), half());
    return device.add(
        device.add(start, device.mul(byStep ? position : step, pitch())), byStep ? step : position);
  }
}
