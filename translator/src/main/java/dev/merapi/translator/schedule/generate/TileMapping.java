package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.StagedLoop;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Jam;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link TileableNest} a tile to a group. Each invocation runs a block of iterations in
 * lockstep, whose values stay in registers, and the group stages the loads of their loops.
 */
final class TileMapping implements GroupMapping {
  private final TileableNest tiled;
  private final LoopNest nest;
  private final TileShape shape;
  private final @Nullable TileSplit parts;
  private final Map<Instruction, Value> spans = new NodeMap<>();
  private final List<Value> groups = new ArrayList<>();
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /**
   * A tiling whose staged loops each have a step. Each part of a split loop has groups of its own.
   */
  TileMapping(Builder host, TileableNest tiled, TileShape shape, @Nullable TileSplit parts) {
    this.tiled = tiled;
    this.nest = tiled.nest();
    this.shape = shape;
    this.parts = parts;
    tiled.staged().values().forEach(loop -> spans.put(loop.loop(), loop.span(host)));
    for (int place = 0; place < nest.rank(); place++) {
      groups.add(Indices.divideUp(host, tiled.extent(place), Value.of(shape.span(place))));
    }
    if (parts != null) {
      groups.set(0, host.mul(groups.get(0), parts.count));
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
    return new Slab(last, tiled.order().get(last), Value.of(shape.span(last)), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    if (parts != null) {
      runPart(device, parts, group);
      return reduced;
    }
    TileLanes tile = new TileLanes(device, tiled, shape, longestFirst(device, group));
    tile.jam.visit(tiled.prologue());
    return device.ifElse(
        tile.anyActive(),
        () -> {
          runInLockstep(tile, tiled.lockstep(), tile.all());
          List<Value> total = reduced;
          for (List<Integer> run : tile.runs()) {
            List<Value> before = total;
            total =
                device.ifElse(
                    tile.isActive(run.get(0)), () -> finish(tile, run, before), () -> before);
          }
          return total;
        },
        () -> reduced);
  }

  /** Reverses the groups along an axis on which the loop grows, so that no long one starts last. */
  private List<Value> longestFirst(Builder device, List<Value> group) {
    List<Value> numbers = new ArrayList<>(group);
    for (int place = 0; place < nest.rank() && tiled.main().ragged(); place++) {
      Polynomial.Expander polynomials = new Polynomial.Expander(nest.body().definedValues());
      Ops.For loop = tiled.main().loop();
      Polynomial length = polynomials.of(loop.end()).minus(polynomials.of(loop.start()));
      Polynomial growth = length.coefficient(tiled.index(place));
      if (growth.isConstant() && growth.constant() > 0) {
        numbers.set(place, device.sub(device.add(groups.get(place), -1), group.get(place)));
      }
    }
    return numbers;
  }

  private void runInLockstep(TileLanes tile, List<Instruction> code, List<Integer> lanes) {
    for (Instruction instruction : code) {
      if (instruction instanceof Ops.For loop) {
        // A loop that does not depend on the column, say, runs once for each row of the block.
        List<Integer> distinct = new ArrayList<>(lanes);
        distinct.removeIf(lane -> tile.representative(loop, lane) != lane);
        tile.jam.lanes(distinct).bind(loop.results(), runLoop(tile, loop, distinct));
        for (int lane : lanes) {
          Rewriter source = tile.jam.lane(tile.representative(loop, lane));
          tile.jam.lane(lane).bind(loop.results(), source.map(loop.results()));
        }
      } else if (summaries.of(instruction).writes()) {
        for (List<Integer> run : tile.runs()) {
          tile.device.when(
              tile.isActive(run.get(0)), () -> tile.jam.lanes(run).visit(List.of(instruction)));
        }
      } else {
        tile.jam.lanes(lanes).visit(List.of(instruction));
      }
    }
  }

  private List<Value> runLoop(TileLanes tile, Ops.For loop, List<Integer> lanes) {
    Jam jam = tile.jam.lanes(lanes);
    List<Value> initial = jam.map(loop.initial());
    StagedLoop staged = tiled.staged().get(loop);
    if (staged != null) {
      if (!tile.counters.isEmpty() || !nest.reduction().isEmpty()) {
        // Others may still be reading the buffers from the last time round.
        DispatchCode.barrier(tile.device);
      }
      return new SoftwarePipeline(tile, staged, lanes, staged.first(), span(staged)).run(initial);
    }
    Region body = loop.body();
    List<Value> bounds = jam.lane(0).map(loop.operands());
    return tile.device.range(
        bounds.get(0),
        bounds.get(1),
        initial,
        (counter, carried) -> {
          jam.bind(body.parameters().subList(0, 1), Collections.nCopies(lanes.size(), counter));
          jam.bind(body.parametersFrom(1), carried);
          tile.counters.add(body.parameter(0));
          runInLockstep(tile, body.leading(), lanes);
          tile.counters.remove(body.parameter(0));
          return jam.map(body.terminator().operands());
        });
  }

  private List<Value> finish(TileLanes tile, List<Integer> run, List<Value> reduced) {
    tile.jam.lanes(run).visit(tiled.epilogue());
    List<Value> total = reduced;
    for (int lane : run) {
      List<Value> added = tile.jam.lane(lane).map(nest.body().terminator().operands());
      total = nest.reduction().combine(tile.device, total, added);
    }
    return total;
  }

  /** Runs one part of the main loop, and stores its totals in place of the epilogue. */
  private void runPart(Builder device, TileSplit split, List<Value> group) {
    StagedLoop main = tiled.main();
    List<Value> numbers = new ArrayList<>(group);
    numbers.set(0, device.emit(Opcode.UNSIGNED_DIV, group.get(0), split.count));
    Value part = device.emit(Opcode.UNSIGNED_REM, group.get(0), split.count);
    Value before = device.mul(part, split.length);
    Value start = device.add(main.first(), before);
    Value length = device.min(split.length, device.sub(span(main), before));
    TileLanes tile = new TileLanes(device, tiled, shape, numbers);
    tile.jam.visit(tiled.prologue());
    device.when(
        tile.anyActive(),
        () -> {
          List<Value> initial = new ArrayList<>();
          tile.all().forEach(lane -> initial.addAll(split.initial(tile.jam.lane(lane))));
          tile.jam.bind(
              main.loop().results(),
              new SoftwarePipeline(tile, main, tile.all(), start, length).run(initial));
          for (List<Integer> run : tile.runs()) {
            device.when(
                tile.isActive(run.get(0)),
                () -> run.forEach(lane -> split.store(device, tile.jam.lane(lane), part)));
          }
        });
  }

  private Value span(StagedLoop loop) {
    return Objects.requireNonNull(spans.get(loop.loop()));
  }
}
