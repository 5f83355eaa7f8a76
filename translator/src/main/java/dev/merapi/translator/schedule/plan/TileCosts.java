package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.StagedLoop;
import dev.merapi.translator.schedule.nest.TileableNest;

/**
 * The part of the {@link CostModel} for tiles. A cost is in cycles: the time of the multiprocessor
 * that gets the most tiles.
 */
final class TileCosts {
  /** A larger block leaves no registers for the addresses of single fetches. */
  private static final int MOST_LANES_IF_NARROW = 64;

  /** Well short of the largest int, so that rounding up to whole tiles cannot overflow. */
  private static final int LONGEST = 1 << 30;

  /** A multiple of every depth. */
  private static final int PART_UNIT = 64;

  private static final double MOST_PARTS = 512;

  private final Builder host;
  private final TileableNest tiled;
  private final DeviceModel device;
  private final DeviceModel.Cycles cycles;
  private final Value processors;
  private final Value length;
  private final int weight;

  TileCosts(Builder host, TileableNest tiled, DeviceModel device) {
    this.host = host;
    this.tiled = tiled;
    this.device = device;
    this.cycles = device.cycles();
    this.processors = real(LoopNest.processors(host));
    this.length = tiled.main().length();
    this.weight = Math.max(1, tiled.main().stepWeight());
  }

  Value applies() {
    Value possible = Value.TRUE;
    for (StagedLoop loop : tiled.staged().values()) {
      possible =
          host.and(
              possible, host.and(host.lt(loop.first(), loop.end()), isCountable(loop.span(host))));
    }
    for (int place = 0; place < tiled.nest().rank(); place++) {
      possible = host.and(possible, isCountable(tiled.extent(place)));
    }
    return possible;
  }

  Value pays(boolean hasTeams) {
    if (tiled.isSimple()) {
      return tiled.nest().rank() > 1 ? blocksPay(hasTeams) : linesPay();
    }
    // Each run of a staged loop waits for its first fetch, and no loop can be split.
    Value steps = host.mul(tiled.main().trips(), real(length));
    Value pays =
        host.and(atLeast(12, host.min(tiled.extent(0), tiled.extent(1))), atLeast(32, length));
    pays = host.and(pays, host.le(times(tiled.unsharedSteps(), 8), steps));
    return hasTeams ? host.and(pays, host.not(areFew())) : pays;
  }

  private Value areFew() {
    return host.lt(tiled.nest().load(host), Value.of(device.scarceIterations() / 4.0));
  }

  private Value blocksPay(boolean hasTeams) {
    Value columns = tiled.extent(0);
    Value rows = tiled.extent(1);
    Value square = host.and(atLeast(12, host.min(columns, rows)), atLeast(4, length));
    Value thin = host.and(atLeast(64, host.max(columns, rows)), atLeast(32, length));
    Value cut =
        tiled.operators().isEmpty() ? Value.FALSE : host.and(atLeast(1024, length), areFew());
    // Teams do better where they can share a loop, and hardly anything is read twice.
    Value reuses = atLeast(hasTeams ? 4 : 1, host.min(columns, rows));
    return host.or(square, host.and(reuses, host.or(thin, cut)));
  }

  private Value linesPay() {
    if (!tiled.readsRows()) {
      return host.and(atLeast(12, tiled.extent(0)), atLeast(64, length));
    }
    for (Instruction after : tiled.epilogue()) {
      if (after.opcode().isLoop()) {
        return Value.FALSE;
      }
    }
    return host.and(atLeast(4, tiled.extent(0)), atLeast(128, length));
  }

  private Value atLeast(int least, Value value) {
    return host.le(Value.of(least), value);
  }

  private Value isCountable(Value value) {
    return host.and(atLeast(1, value), host.le(value, Value.of(LONGEST)));
  }

  Value cost(Schedule schedule, TileShape shape) {
    if (schedule.split()) {
      return inParts(shape, partLength(shape));
    }
    Value suits =
        shape.laneCount() <= MOST_LANES_IF_NARROW
            ? Value.TRUE
            : schedule.widening() == Schedule.Widening.ALIGNED
                ? tiled.divides(host, shape.wide())
                : Value.FALSE;
    return host.select(suits, cycles(shape, tiles(shape), length), CostModel.NEVER);
  }

  /** The length of the parts that just fill the device. */
  Value partLength(TileShape shape) {
    // With fewer iterations, parts start too far apart to spread over the memory.
    int iterations = 2 * device.ampleIterations();
    int each = Math.max(resident(shape), iterations / (shape.span(0) * shape.span(1)));
    Value room = host.emit(Opcode.DIV, times(processors, each), tiles(shape));
    Value wanted = host.convert(host.min(room, Value.of(MOST_PARTS)), Type.I32);
    Value units = Indices.divideUp(host, length, Value.of(PART_UNIT));
    return host.mul(Indices.divideUp(host, units, host.max(wanted, Value.of(1))), PART_UNIT);
  }

  private Value inParts(TileShape shape, Value partLength) {
    Value parts = real(Indices.divideUp(host, length, partLength));
    Value totals = tiled.nest().load(host);
    Value combining =
        host.add(
            host.mul(parts, host.add(times(totals, cycles.total()), Value.of(cycles.part()))),
            Value.of(cycles.dispatch()));
    Value all = host.add(cycles(shape, host.mul(tiles(shape), parts), partLength), combining);
    return host.select(host.lt(partLength, length), all, CostModel.NEVER);
  }

  private Value cycles(TileShape shape, Value tiles, Value steps) {
    double words = 4.0 / shape.wide();
    double step =
        words
            * (cycles.instruction() * weight * shape.span(0) * shape.span(1)
                + cycles.fetch() * (shape.span(0) + shape.span(1))
                + cycles.read() * shape.workers() * (reads(shape, 0) + reads(shape, 1)));
    double latency =
        Math.max(
            cycles.instructionLatency() * weight * shape.laneCount(),
            cycles.fetchLatency() / shape.depth());
    Value each = ceiling(host.emit(Opcode.DIV, tiles, processors));
    Value waves = ceiling(times(each, 1.0 / resident(shape)));
    Value stretches =
        host.mul(
            real(Indices.divideUp(host, steps, Value.of(shape.depth()))), tiled.main().trips());
    Value allSteps =
        host.add(
            times(stretches, shape.depth()), Value.of(cycles.store() * shape.laneCount() / weight));
    return host.add(
        host.mul(host.max(times(each, step), times(waves, latency)), allSteps),
        times(waves, cycles.wave()));
  }

  /** A read of fewer elements than a wide one takes as long. */
  private static int reads(TileShape shape, int place) {
    return Math.max(shape.lanes().get(place), shape.wide());
  }

  /** How many groups a multiprocessor runs at once. */
  private int resident(TileShape shape) {
    return device.sharedBytes() / (BufferShape.bytes(tiled.loads(), shape) + device.groupBytes());
  }

  private Value ceiling(Value number) {
    return host.emit(Opcode.MATH, MathFunction.CEIL, Type.F64, number);
  }

  private Value tiles(TileShape shape) {
    Value tiles = Value.of(1.0);
    for (int place = 0; place < tiled.nest().rank(); place++) {
      Value along = Indices.divideUp(host, tiled.extent(place), Value.of(shape.span(place)));
      tiles = host.mul(tiles, real(along));
    }
    return tiles;
  }

  private Value real(Value integer) {
    return host.convert(integer, Type.F64);
  }

  private Value times(Value value, double factor) {
    return host.mul(value, Value.of(factor));
  }
}
