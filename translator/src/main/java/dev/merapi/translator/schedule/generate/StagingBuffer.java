package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.StagedLoop;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.plan.BufferShape;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Builds the code that takes one load of a {@link TileableNest} through shared memory. */
final class StagingBuffer {
  /**
   * An element that an invocation fetches: how far its run starts from the invocation's first, and
   * its number within that run.
   */
  private record Cell(int steps, int positions, int element) {}

  private final StagedLoop.Load staged;
  private final TileShape shape;
  private final BufferShape layout;
  private final boolean alongLoop;
  private final boolean byStep;

  StagingBuffer(StagedLoop.Load staged, TileShape shape) {
    this.staged = staged;
    this.shape = shape;
    this.layout = BufferShape.of(staged, shape);
    this.alongLoop = layout.alongLoop();
    this.byStep = layout.byStep();
  }

  boolean isByStep() {
    return byStep;
  }

  Value allocate(Builder device) {
    Type type = staged.type();
    return device.emit(
        Opcode.SHARED_ARRAY,
        16 / type.kind().bytes(),
        type.array(),
        Value.of(BufferShape.HALVES * layout.half()));
  }

  private int runs() {
    return shape.depth() * layout.span() / shape.run();
  }

  /** How many runs lie side by side in memory. */
  private int runsInLine() {
    return (alongLoop ? shape.depth() : layout.span()) / shape.run();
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
    return layout.span() == 1 ? Value.of(0) : Indices.quotient(device, own, width);
  }

  /** Loads this invocation's part of a stretch from global memory. */
  List<Value> fetch(Builder device, TileLanes tile, SoftwarePipeline loop, Value stretch) {
    List<Cell> cells = cells();
    Value firstStep = device.add(device.mul(stretch, shape.depth()), firstRun(device, alongLoop));
    Jam jam = new Jam(device, cells.size());
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      loop.bindCounter(
          jam.lane(i),
          device.add(firstStep, cell.steps),
          alongLoop ? shape.run() : 1,
          alongLoop ? cell.element : 0);
      Value position = device.add(firstRun(device, !alongLoop), cell.positions);
      tile.bindIndex(
          jam.lane(i),
          staged.place(),
          byStep ? shape.positionOfRank(device, staged.place(), position) : position,
          alongLoop ? 1 : shape.run(),
          alongLoop ? 0 : cell.element);
      tile.bindIndex(jam.lane(i), 2, Value.of(0), 1, 0);
    }
    jam.visit(staged.slice());
    return jam.map(staged.load().results());
  }

  /** Stores what {@link #fetch} gave into the buffer, at constant distances from one address. */
  public void store(Builder device, Value buffer, Value stretch, Iterator<Value> fetched) {
    Value first = slot(device, stretch, firstRun(device, alongLoop), firstRun(device, !alongLoop));
    for (Cell cell : cells()) {
      int steps = cell.steps + (alongLoop ? cell.element : 0);
      int positions = cell.positions + (alongLoop ? 0 : cell.element);
      int distance =
          byStep ? positions * layout.pitch() + steps : steps * layout.pitch() + positions;
      device.store(buffer, device.add(first, distance), fetched.next());
    }
  }

  /** Binds the load's result in these lanes to its value at a step of a stretch. */
  void read(Builder device, Value buffer, Value stretch, Value step, Jam jam, List<Integer> lanes) {
    Map<Value, Value> loaded = new HashMap<>();
    for (int lane : lanes) {
      Value position =
          byStep
              ? shape.rank(device, staged.place(), lane)
              : shape.position(device, staged.place(), lane);
      Value slot = slot(device, stretch, step, position);
      jam.lane(lane)
          .bind(
              staged.load().result(),
              loaded.computeIfAbsent(slot, index -> device.load(buffer, index)));
    }
  }

  private Value slot(Builder device, Value stretch, Value step, Value position) {
    Value start = device.mul(Indices.remainder(device, stretch, BufferShape.HALVES), layout.half());
    return device.add(
        device.add(start, device.mul(byStep ? position : step, layout.pitch())),
        byStep ? step : position);
  }
}
