package dev.merapi.translator.schedule;

import dev.merapi.translator.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.generate.Launcher;
import dev.merapi.translator.schedule.generate.StagingBuffer;
import dev.merapi.translator.schedule.generate.StreamMapping;
import dev.merapi.translator.schedule.generate.TileMapping;
import dev.merapi.translator.schedule.generate.TileSplit;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.unroll.Unroll;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses at launch whether to tile a {@link Contraction}, and in what shape. */
final class Tiles {
  /** For two or three parallel loops: invocations, the lanes of each, and the depth. */
  private static final List<TileShape> BLOCKS =
      List.of(
          TileShape.of(16, 8, 8, 16, 16),
          TileShape.of(16, 8, 8, 8, 16),
          TileShape.of(8, 8, 8, 8, 16),
          TileShape.of(16, 16, 4, 4, 32),
          TileShape.of(8, 8, 4, 4, 16),
          TileShape.of(4, 32, 4, 2, 64),
          TileShape.of(16, 8, 4, 2, 64),
          TileShape.of(8, 4, 2, 4, 16),
          TileShape.of(16, 16, 1, 1, 64));

  /** Those for a loop that is cut into {@link TileSplit}. */
  private static final List<TileShape> BLOCKS_OF_PARTS =
      List.of(
          TileShape.of(16, 8, 8, 8, 16),
          TileShape.of(8, 8, 8, 8, 16),
          TileShape.of(4, 32, 4, 4, 32),
          TileShape.of(32, 4, 4, 4, 32),
          TileShape.of(8, 8, 4, 4, 32));

  /** From this many iterations for each multiprocessor, an invocation can afford to take two. */
  private static final double MANY_LINES = 1024;

  /** With fewer iterations for each multiprocessor, a long loop is worth cutting at any shape. */
  private static final double FEW_ITERATIONS = 128;

  /** The most 32-bit registers that an invocation's block may take. */
  private static final int REGISTERS = 128;

  /** The most instructions that the iterations of a block may add up to. */
  private static final int BLOCK_BUDGET = 6144;

  /** A longer unrolled stretch outgrows the instruction cache, so it is halved down to a depth. */
  private static final int STRETCH_BUDGET = 3072;

  private static final int SHALLOW = 8;

  /** A larger block leaves no registers for the addresses of single fetches. */
  private static final int MOST_LANES_IF_NARROW = 64;

  /** The most instructions in a trip of the loop, where an invocation has few lanes. */
  private static final int TRIP_BUDGET = 640;

  /** Well short of the largest int, so that rounding up to whole tiles cannot overflow. */
  private static final int LONGEST = 1 << 30;

  /**
   * A way to run the nest.
   *
   * @param partLength the steps in each of the loop's parts, or null if it runs whole
   * @param cost an f64 that is the least among the options for a launch that should take this one
   */
  private record Option(TileShape shape, @Nullable Value partLength, Value cost) {}

  private final Builder host;
  private final Launcher launcher;
  private final Contraction contraction;
  private final LoopNest nest;
  private final Value length;
  private final int mostLanes;

  /** How many of the largest staged elements make 16 bytes. */
  private final int wide;

  Tiles(Builder host, Launcher launcher, Contraction contraction) {
    this.host = host;
    this.launcher = launcher;
    this.contraction = contraction;
    this.nest = contraction.nest();
    this.length = contraction.length(host);
    this.mostLanes = mostLanes();
    int bytes = Integer.BYTES;
    for (Contraction.Staged staged : contraction.staged()) {
      bytes = Math.max(bytes, staged.load().result().type().kind().bytes());
    }
    this.wide = 16 / bytes;
  }

  private int mostLanes() {
    int words = 0;
    for (Value carried : contraction.loop().results()) {
      words += Math.max(1, carried.type().kind().bytes() / 4);
    }
    int most = Math.min(REGISTERS / Math.max(words, 1), BLOCK_BUDGET / Weight.of(nest.body()));
    return Math.max(1, most);
  }

  /** A host condition under which some shape suits. */
  Value pay() {
    if (fitted(plainest()) == null) {
      return Value.FALSE;
    }
    Value possible = host.lt(contraction.loop().operand(0), contraction.loop().operand(1));
    possible = host.and(possible, isBetween(1, length));
    for (int place = 0; place < nest.rank(); place++) {
      possible = host.and(possible, isBetween(1, contraction.extent(place)));
    }
    return host.and(possible, nest.rank() > 1 ? blocksPay() : linesPay());
  }

  private Value blocksPay() {
    Value columns = contraction.extent(0);
    Value rows = contraction.extent(1);
    Value square = host.and(atLeast(12, host.min(columns, rows)), atLeast(4, length));
    Value thin = host.and(atLeast(64, host.max(columns, rows)), atLeast(32, length));
    Value cut =
        contraction.operators().isEmpty()
            ? Value.FALSE
            : host.and(atLeast(1024, length), host.not(nest.fills(host, FEW_ITERATIONS)));
    // Teams do better where they can share a loop, and hardly anything is read twice.
    Value reuses = atLeast(contraction.reduces() ? 4 : 1, host.min(columns, rows));
    return host.or(square, host.and(reuses, host.or(thin, cut)));
  }

  private Value linesPay() {
    if (!contraction.readsRows()) {
      return host.and(atLeast(12, contraction.extent(0)), atLeast(64, length));
    }
    for (Instruction after : contraction.epilogue()) {
      if (after.opcode().isLoop()) {
        return Value.FALSE;
      }
    }
    return host.and(atLeast(4, contraction.extent(0)), atLeast(128, length));
  }

  private Value atLeast(int least, Value value) {
    return host.le(Value.of(least), value);
  }

  private Value isBetween(int least, Value value) {
    return host.and(atLeast(least, value), host.le(value, Value.of(LONGEST)));
  }

  /** The shape with one iteration for each invocation, which fits if any does. */
  private TileShape plainest() {
    if (nest.rank() > 1) {
      return BLOCKS.get(BLOCKS.size() - 1);
    }
    // Where each iteration reads its own row or column, a few work, and many fetch for them.
    return contraction.readsRows()
        ? TileShape.of(32, 1, 1, 1, 128).withGroup(256)
        : TileShape.of(128, 1, 1, 1, 256);
  }

  /** The shape within the device's limits, or null if no stretch fits in shared memory. */
  private @Nullable TileShape fitted(TileShape wanted) {
    if (wanted.laneCount() > mostLanes) {
      return null;
    }
    TileShape grouped = wanted.withGroup(launcher.groupSize(wanted.groupSize()));
    // A little is left for the flags by which a group votes. The cap lets a precompiled loop be cut
    // where a device's own would be.
    int room = Math.min(launcher.target().sharedBytes(), Target.BASELINE.sharedBytes()) - 64;
    for (int depth = wanted.depth(); depth >= wide; depth /= 2) {
      TileShape shape = grouped.withStretches(depth, wide);
      boolean isCached =
          depth <= SHALLOW
              || shape.laneCount() * depth * contraction.stepWeight() <= STRETCH_BUDGET
              || shape.laneCount() <= 2;
      if (isCached && StagingBuffer.bytes(contraction, shape) <= room) {
        return shape;
      }
    }
    return null;
  }

  List<Value> place() {
    List<Option> options = new ArrayList<>();
    if (nest.rank() > 1) {
      offerBlocks(options);
    } else {
      offerLines(options);
    }
    Value least = options.get(0).cost;
    for (Option option : options) {
      least = host.min(least, option.cost);
    }
    return place(options, least);
  }

  private void offerBlocks(List<Option> options) {
    boolean cuts = !contraction.operators().isEmpty();
    // Where the loop is cut decides a floating-point sum's bits, so tuning must not move that.
    TileCosts costs =
        new TileCosts(host, contraction, cuts ? nest.processorCount(host) : nest.tunedCount(host));
    for (TileShape wanted : BLOCKS) {
      TileShape shape = fitted(wanted);
      if (shape != null) {
        Value suits = shape.laneCount() > MOST_LANES_IF_NARROW ? widens(shape) : Value.TRUE;
        options.add(new Option(shape, null, costs.whole(shape, suits)));
      }
    }
    for (TileShape wanted : cuts ? BLOCKS_OF_PARTS : List.<TileShape>of()) {
      TileShape shape = fitted(wanted);
      if (shape != null) {
        Value partLength = costs.partLength(shape);
        options.add(new Option(shape, partLength, costs.inParts(shape, partLength)));
      }
    }
  }

  private void offerLines(List<Option> options) {
    TileShape pairs = contraction.readsRows() ? null : fitted(TileShape.of(128, 1, 2, 1, 256));
    if (pairs != null) {
      Value cost = host.select(nest.fillsAsTuned(host, MANY_LINES), Value.of(0.0), Value.of(2.0));
      options.add(new Option(pairs, null, cost));
    }
    options.add(new Option(Objects.requireNonNull(fitted(plainest())), null, Value.of(1.0)));
  }

  private List<Value> place(List<Option> options, Value least) {
    Option first = options.get(0);
    return host.ifElse(
        options.size() == 1 ? Value.TRUE : host.le(first.cost, least),
        () -> place(first),
        () -> place(options.subList(1, options.size()), least));
  }

  private List<Value> place(Option option) {
    Value partLength = option.partLength;
    if (partLength == null) {
      return placeTiles(launcher, option.shape, null);
    }
    return launcher.whenPicked(() -> placeParts(option.shape, partLength));
  }

  private List<Value> placeParts(TileShape shape, Value partLength) {
    launcher.remark("the inner loop is cut into parts when the iterations are few");
    TileSplit parts = new TileSplit(host, contraction, partLength);
    placeTiles(launcher.beforehand(parts.first()), shape, parts);
    LoopNest second = parts.second();
    Launcher last = withinFootprints(launcher.instead(second));
    StreamShape layout = StreamShape.single(contraction.order(), last.groupSize(128));
    DispatchCode combining = last.dispatch(new StreamMapping(host, second, layout), null);
    return last.place(() -> Unroll.apply(host, combining, 32, TRIP_BUDGET));
  }

  private List<Value> placeTiles(Launcher from, TileShape shape, @Nullable TileSplit parts) {
    return withinFootprints(from)
        .placeWide(
            widens(shape),
            () -> dispatch(shape.withWideFetches(), parts),
            () -> dispatch(shape, parts));
  }

  /** A launcher that announces no footprint which the loads would leave. */
  private Launcher withinFootprints(Launcher from) {
    return contraction.strays() ? from.withoutFootprints() : from;
  }

  /** A host condition for wide fetches: runs divide the columns, and what each load runs along. */
  private Value widens(TileShape shape) {
    if (contraction.strays() || (shape.laneCount() <= 2 && !contraction.readsRows())) {
      return Value.FALSE;
    }
    Value extents = contraction.extent(0);
    for (Contraction.Staged staged : contraction.staged()) {
      extents =
          host.or(
              extents,
              staged.alongLoop() || staged.place() < 0
                  ? length
                  : contraction.extent(staged.place()));
    }
    return host.eq(Indices.remainder(host, extents, wide), Value.of(0));
  }

  private DispatchCode dispatch(TileShape shape, @Nullable TileSplit parts) {
    DispatchCode dispatch =
        launcher.dispatch(new TileMapping(host, contraction, shape, parts), null);
    launcher.remark(
        "tiles of "
            + shape.span(0)
            + " by "
            + shape.span(1)
            + ", staged "
            + shape.depth()
            + " steps at a time");
    int unroll = contraction.readsRows() ? 32 : 8;
    return shape.laneCount() > 2 ? dispatch : Unroll.apply(host, dispatch, unroll, TRIP_BUDGET);
  }
}
