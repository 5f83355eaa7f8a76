package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.MathFunction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.generate.StagingBuffer;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.plan.TileShape;

/**
 * Builds the host's estimates, as f64 cycles, of how long a {@link Contraction} takes in tiles of
 * each shape: the time of the multiprocessor that gets the most tiles. The constants are fitted to
 * products of floats on an H100.
 */
final class TileCosts {
  /** What one step of a tile costs for each instruction, each fetch and each read of a buffer. */
  private static final double INSTRUCTION = 1.0 / 128;

  private static final double FETCH = 1.0 / 8;
  private static final double READ = 1.0 / 128;

  /**
   * However idle the device, a step takes this long for each instruction, and a stretch a whole
   * fetch.
   */
  private static final double LANE_LATENCY = 1.55;

  private static final double FETCH_LATENCY = 480;

  /** Storing a tile takes as long as this many instructions of a step, for each lane. */
  private static final double STORE = 0.75;

  /** What the groups that run together wait for their first fetch and their last store. */
  private static final double TURN = 2500;

  /** What combining parts costs: once, for each part in turn, and for each of their totals. */
  private static final double DISPATCH = 6000;

  private static final double PART = 30;
  private static final double TOTAL = 1.5;

  /** A multiprocessor's shared memory, and what each group takes of it besides its arrays. */
  private static final int SHARED_BYTES = 56 << 10;

  private static final int GROUP_BYTES = 1 << 10;

  /** With fewer for a multiprocessor, parts start too far apart to spread over the memory. */
  private static final int ITERATIONS_EACH = 8192;

  /** A multiple of every depth. */
  private static final int PART_UNIT = 64;

  private static final double MOST_PARTS = 512;

  private static final Value NEVER = Value.of(Double.POSITIVE_INFINITY);

  private final Builder host;
  private final Contraction contraction;
  private final Value processors;
  private final Value length;
  private final int weight;

  /** Estimates for a device with so many multiprocessors, an f64. */
  TileCosts(Builder host, Contraction contraction, Value processors) {
    this.host = host;
    this.contraction = contraction;
    this.processors = processors;
    this.length = contraction.length(host);
    this.weight = Math.max(1, contraction.stepWeight());
  }

  /** The time for the whole loop, where a condition allows the shape. */
  Value whole(TileShape shape, Value suits) {
    return host.select(suits, cycles(shape, tiles(shape), length), NEVER);
  }

  /** The length of the parts that just fill the device. */
  Value partLength(TileShape shape) {
    int each = Math.max(resident(shape), ITERATIONS_EACH / (shape.span(0) * shape.span(1)));
    Value room = host.emit(Opcode.DIV, times(processors, each), tiles(shape));
    Value wanted = host.convert(host.min(room, Value.of(MOST_PARTS)), Type.I32);
    Value units = Indices.divideUp(host, length, Value.of(PART_UNIT));
    return host.mul(Indices.divideUp(host, units, host.max(wanted, Value.of(1))), PART_UNIT);
  }

  Value inParts(TileShape shape, Value partLength) {
    Value parts = real(Indices.divideUp(host, length, partLength));
    Value totals = host.emit(Opcode.DIV, contraction.nest().size(host), processors);
    Value combining =
        host.add(
            host.mul(parts, host.add(times(totals, TOTAL), Value.of(PART))), Value.of(DISPATCH));
    Value cycles = host.add(cycles(shape, host.mul(tiles(shape), parts), partLength), combining);
    return host.select(host.lt(partLength, length), cycles, NEVER);
  }

  private Value cycles(TileShape shape, Value tiles, Value steps) {
    double words = 4.0 / shape.wide();
    double step =
        words
            * (INSTRUCTION * weight * shape.span(0) * shape.span(1)
                + FETCH * (shape.span(0) + shape.span(1))
                + READ * shape.workers() * (reads(shape, 0) + reads(shape, 1)));
    double latency =
        Math.max(LANE_LATENCY * weight * shape.laneCount(), FETCH_LATENCY / shape.depth());
    Value each = ceiling(host.emit(Opcode.DIV, tiles, processors));
    Value turns = ceiling(times(each, 1.0 / resident(shape)));
    Value stretches = real(Indices.divideUp(host, steps, Value.of(shape.depth())));
    Value allSteps =
        host.add(times(stretches, shape.depth()), Value.of(STORE * shape.laneCount() / weight));
    return host.add(
        host.mul(host.max(times(each, step), times(turns, latency)), allSteps), times(turns, TURN));
  }

  /** A read of fewer elements than a wide one takes as long. */
  private static int reads(TileShape shape, int place) {
    return Math.max(shape.lanes().get(place), shape.wide());
  }

  /** How many groups a multiprocessor runs at once. */
  private int resident(TileShape shape) {
    return SHARED_BYTES / (StagingBuffer.bytes(contraction, shape) + GROUP_BYTES);
  }

  private Value ceiling(Value number) {
    return host.emit(Opcode.MATH, MathFunction.CEIL, Type.F64, number);
  }

  private Value tiles(TileShape shape) {
    Value tiles = Value.of(1.0);
    for (int place = 0; place < contraction.nest().rank(); place++) {
      Value along = Indices.divideUp(host, contraction.extent(place), Value.of(shape.span(place)));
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
