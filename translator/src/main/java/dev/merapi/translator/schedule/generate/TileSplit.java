package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.TileableNest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Split-K: a {@link TileableNest}'s main loop, cut into parts that run apart, because its
 * iterations are too few to fill the device. Each part leaves its totals in scratch arrays, and a
 * second nest combines them in order and runs what follows the loop.
 */
final class TileSplit {
  /** How many parts there are, and how many steps each but the last has. */
  final Value count;

  final Value length;

  private final TileableNest tiled;
  private final LoopNest nest;
  private final Ops.For loop;
  private final List<Opcode> operators;
  private final List<Value> totals = new ArrayList<>();

  /** Allocates the scratch arrays, for a loop that {@link TileableNest#operators} lets be cut. */
  TileSplit(Builder host, TileableNest tiled, Value length) {
    this.tiled = tiled;
    this.nest = tiled.nest();
    this.loop = tiled.main().loop();
    this.operators = tiled.operators();
    this.length = length;
    this.count = Indices.divideUp(host, tiled.main().span(host), length);
    Value size = host.mul(count, Indices.product(host, nest.extents()));
    for (Value result : loop.results()) {
      totals.add(host.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, result.type().array(), size));
    }
  }

  /** What each part of one iteration starts from, so that the initial values count only once. */
  List<Value> initial(Rewriter lane) {
    List<Value> initial = lane.map(loop.initial());
    for (int i = 0; i < initial.size(); i++) {
      if (operators.get(i) == Opcode.ADD) {
        initial.set(i, Arithmetic.neutral(Opcode.ADD, initial.get(i).type()));
      }
    }
    return initial;
  }

  /** Stores the totals of one iteration's part. */
  void store(Builder device, Rewriter lane, Value part) {
    for (int i = 0; i < totals.size(); i++) {
      device.store(totals.get(i), slot(device, lane, part), lane.map(loop.results().get(i)));
    }
  }

  private Value slot(Builder device, Rewriter lane, Value part) {
    Value slot = part;
    for (int place = nest.rank() - 1; place >= 0; place--) {
      slot = device.add(device.mul(slot, tiled.extent(place)), lane.map(tiled.index(place)));
    }
    return slot;
  }

  /** A nest that reads and writes what the parts do, for their footprints. */
  LoopNest first() {
    Set<Instruction> dropped = new HashSet<>(tiled.epilogue());
    return nest.with(
        new Rewriter() {
          @Override
          protected void rewrite(Instruction instruction) {
            if (!dropped.contains(instruction)) {
              copy(instruction);
            }
            if (instruction == loop) {
              LoopForms.repeat(
                  builder,
                  count,
                  List.of(),
                  (part, none) -> {
                    store(builder, this, part);
                    return none;
                  });
            }
          }
        }.rewriteRegion(nest.body()));
  }

  /** The nest with a loop over the parts in place of its own. */
  LoopNest second() {
    Region body =
        new Rewriter() {
          @Override
          protected void rewrite(Instruction instruction) {
            if (instruction == loop) {
              bind(loop.results(), combine(builder, this));
            } else {
              copy(instruction);
            }
          }
        }.rewriteRegion(nest.body());
    return nest.with(body);
  }

  private List<Value> combine(Builder device, Rewriter lane) {
    return LoopForms.repeat(
        device,
        count,
        lane.map(loop.initial()),
        (part, carried) -> {
          List<Value> combined = new ArrayList<>();
          for (int i = 0; i < carried.size(); i++) {
            Value total = device.load(totals.get(i), slot(device, lane, part));
            combined.add(device.emit(operators.get(i), carried.get(i), total));
          }
          return combined;
        });
  }
}
