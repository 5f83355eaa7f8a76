package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.List;

/**
 * One invocation's block of a tile's iterations, which it runs side by side. Those past an edge
 * repeat a real one.
 */
final class TileLanes {
  final Builder device;
  final TileableNest tiled;
  final TileShape shape;
  final Jam jam;

  /** The counters of the serial loops around the code in hand. */
  final List<Value> counters = new ArrayList<>();

  private final List<Value> group;

  /** How many adjacent lanes are in the nest or out of it together. */
  private final int together;

  /** Binds the indices of the tile that has these numbers along columns, rows and batches. */
  TileLanes(Builder device, TileableNest tiled, TileShape shape, List<Value> group) {
    this.device = device;
    this.tiled = tiled;
    this.shape = shape;
    this.group = group;
    this.jam = new Jam(device, shape.laneCount());
    this.together = Math.min(shape.run(), shape.adjacentLanes(0));
    for (int lane : all()) {
      for (int place = 0; place < tiled.nest().rank(); place++) {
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
  }

  List<Integer> all() {
    List<Integer> all = new ArrayList<>();
    for (int lane = 0; lane < shape.laneCount(); lane++) {
      all.add(lane);
    }
    return all;
  }

  /** The lanes, in runs that are all active if their first is. */
  List<List<Integer>> runs() {
    List<Integer> all = all();
    List<List<Integer>> runs = new ArrayList<>();
    for (int first = 0; first < all.size(); first += together) {
      runs.add(all.subList(first, first + together));
    }
    return runs;
  }

  /** The first lane for which a loop gives the same results as for this one. */
  int representative(Instruction loop, int lane) {
    if (!counters.isEmpty()) {
      // What an enclosing loop carries may differ between lanes in ways that its taint does not
      // show.
      return lane;
    }
    int column = tiled.varies(loop, 0) ? shape.laneAlong(0, lane) : 0;
    return column + (tiled.varies(loop, 1) ? lane - shape.laneAlong(0, lane) : 0);
  }

  /** Binds the nest's index along an axis, moved back by whole runs if it is past the edge. */
  void bindIndex(Rewriter lane, int place, Value position, int run, int element) {
    if (place >= 0 && place < tiled.nest().rank()) {
      Value index = within(index(place, position), tiled.extent(place), run);
      lane.bind(tiled.index(place), device.add(index, element));
    }
  }

  private Value index(int place, Value position) {
    return device.add(device.mul(group.get(place), shape.span(place)), position);
  }

  /** The start of the nearest whole run within an extent. */
  Value within(Value index, Value extent, int run) {
    Value last = device.add(Indices.quotient(device, extent, run), -1);
    return device.mul(device.min(Indices.quotient(device, index, run), last), run);
  }

  Value isWorker() {
    return shape.workers() == shape.groupSize()
        ? Value.TRUE
        : device.lt(DispatchCode.localId(device), Value.of(shape.workers()));
  }

  Value isActive(int lane) {
    Value active = isWorker();
    for (int place = 0; place < Math.min(2, tiled.nest().rank()); place++) {
      active =
          device.and(
              active,
              device.lt(index(place, shape.position(device, place, lane)), tiled.extent(place)));
    }
    for (TileableNest.Mask mask : tiled.masks()) {
      Value condition = jam.lane(lane).map(mask.condition());
      active = device.and(active, mask.truth() ? condition : device.not(condition));
    }
    return active;
  }

  /** Whether any iteration of the tile passes the masks; the same for the whole group. */
  Value anyActive() {
    if (tiled.masks().isEmpty()) {
      return Value.TRUE;
    }
    Value any = Value.FALSE;
    for (int lane : all()) {
      any = device.or(any, isActive(lane));
    }
    return device.emit(Opcode.NE, vote(AtomicOperation.OR, any, Value.of(1)), Value.of(0));
  }

  /** Combines an i32 over the group's invocations that take part. All must get here. */
  Value vote(AtomicOperation operation, Value takesPart, Value value) {
    Value zero = Value.of(0);
    Value identity = Arithmetic.neutral(Opcode.valueOf(operation.name()), Type.I32);
    Value cell = device.emit(Opcode.SHARED_ARRAY, 1, Type.I32.array(), Value.of(1));
    device.when(
        device.eq(DispatchCode.localId(device), zero), () -> device.store(cell, zero, identity));
    DispatchCode.barrier(device);
    device.when(
        takesPart, () -> device.emit(Opcode.ATOMIC, operation, Type.I32, cell, zero, value));
    DispatchCode.barrier(device);
    return device.load(cell, zero);
  }
}
