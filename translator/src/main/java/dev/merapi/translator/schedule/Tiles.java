package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;

/** Chooses at launch whether to tile a {@link Contraction}, and in what shape. */
final class Tiles {
  /** How many tiles each multiprocessor must have for their size to pay. */
  private static final double ENOUGH_TILES = 0.9;

  /** From this many iterations for each multiprocessor, an invocation can afford to take two. */
  private static final double MANY_LINES = 1024;

  /** The most 32-bit registers that an invocation's block may take. */
  private static final int REGISTERS = 128;

  /** The most instructions that the iterations of a block may add up to. */
  private static final int BLOCK_BUDGET = 6144;

  /** The most instructions in a trip of the loop, where an invocation has few lanes. */
  private static final int TRIP_BUDGET = 640;

  /** Well short of the largest int, so that rounding up to whole tiles cannot overflow. */
  private static final int LONGEST = 1 << 30;

  /** A shape, for the launches that meet a condition. */
  private record Option(TileShape shape, Value suits) {}

  private final Builder host;
  private final Launcher launcher;
  private final Contraction contraction;
  private final Nest nest;

  private final Value length;

  /** From the largest to the smallest. */
  private final List<Option> options = new ArrayList<>();

  Tiles(Builder host, Launcher launcher, Contraction contraction) {
    this.host = host;
    this.launcher = contraction.strays() ? launcher.withoutFootprints() : launcher;
    this.contraction = contraction;
    this.nest = contraction.nest();

    this.length = host.sub(contraction.loop().operand(1), contraction.loop().operand(0));
    if (nest.rank() > 1) {
      offerBlocks();
    } else if (!contraction.readsRows()) {
      offerLines();
    } else if (contraction.epilogue().stream().noneMatch(after -> after.opcode().isLoop())) {
      offerRows();
    }
  }

  private void offerBlocks() {
    int group = launcher.groupSize(256);
    List<Integer> invocations = List.of(16, group / 16);
    int most = mostLanes();
    if (most >= 128) {
      offerIfFilled(new TileShape(List.of(16, 8), List.of(8, 16), 128, 16, 1));
    } else if (most >= 32) {
      offerIfFilled(new TileShape(invocations, List.of(8, most / 8), group, 16, 1));
    }
    if (most >= 16) {
      offerIfFilled(new TileShape(invocations, List.of(4, 4), group, 32, 1));
    }
    offerIfFilled(new TileShape(invocations, List.of(2, 2), group, 32, 1));
    offer(new TileShape(invocations, List.of(1, 1), group, 64, 1), isAtLeast(12, 12, 4));
  }

  private void offerIfFilled(TileShape shape) {
    // A large block leaves few invocations to hide the stores after a short loop.
    int steps = Math.max(4, 2 * shape.laneCount() - 32);
    Value enough = nest.fillsAsTuned(host, ENOUGH_TILES * shape.span(0) * shape.span(1));
    offer(shape, host.and(enough, isAtLeast(shape.span(0) * 3 / 4, shape.span(1) * 3 / 4, steps)));
  }

  /** Each iteration reads its own row or column: a few work, and many fetch for them. */
  private void offerRows() {
    TileShape shape = new TileShape(List.of(32, 1), List.of(1, 1), launcher.groupSize(256), 128, 1);
    offer(shape, isAtLeast(4, 0, 128));
  }

  /** All iterations read the same elements. */
  private void offerLines() {
    int group = launcher.groupSize(128);
    List<Integer> invocations = List.of(group, 1);
    Value isLong = isAtLeast(12, 0, 64);
    if (mostLanes() >= 2) {
      offer(
          new TileShape(invocations, List.of(2, 1), group, 256, 1),
          host.and(isLong, nest.fillsAsTuned(host, MANY_LINES)));
    }
    offer(new TileShape(invocations, List.of(1, 1), group, 256, 1), isLong);
  }

  private Value isAtLeast(int columns, int rows, int steps) {
    Value enough = host.and(isBetween(steps, length), isBetween(columns, contraction.extent(0)));
    return nest.rank() == 1 ? enough : host.and(enough, isBetween(rows, contraction.extent(1)));
  }

  private Value isBetween(int least, Value value) {
    return host.and(host.le(Value.of(least), value), host.le(value, Value.of(LONGEST)));
  }

  /** Offers the shape, with stretches as long as shared memory allows. */
  private void offer(TileShape wanted, Value suits) {
    for (int depth = wanted.depth(); depth >= TileShape.WIDE; depth /= 2) {
      TileShape shape = wanted.with(depth, 1);
      // A little is left for the flags by which a group votes.
      int bytes = 64;
      for (Contraction.Staged staged : contraction.staged()) {
        bytes += new Stage(staged, shape).bytes();
      }
      if (bytes <= launcher.target().sharedBytes()) {
        options.add(new Option(shape, suits));
        return;
      }
    }
  }

  private int mostLanes() {
    int words = 0;
    for (Value carried : contraction.loop().results()) {
      words += Math.max(1, carried.type().kind().bytes() / 4);
    }
    return Integer.highestOneBit(
        Math.min(REGISTERS / Math.max(words, 1), BLOCK_BUDGET / Weight.of(nest.body())));
  }

  /** A host condition under which some shape suits. */
  Value pay() {
    Value runs = host.lt(contraction.loop().operand(0), contraction.loop().operand(1));
    return options.isEmpty() ? Value.FALSE : host.and(runs, options.get(options.size() - 1).suits);
  }

  List<Value> place() {
    return place(0);
  }

  private List<Value> place(int option) {
    Value suits = option == options.size() - 1 ? Value.TRUE : options.get(option).suits;
    return host.ifElse(suits, () -> place(options.get(option).shape), () -> place(option + 1));
  }

  private List<Value> place(TileShape shape) {
    Value extents =
        host.or(
            length,
            host.or(contraction.extent(0), contraction.extent(Math.min(1, nest.rank() - 1))));
    boolean widens = !contraction.strays() && (shape.laneCount() > 2 || contraction.readsRows());
    Value divisible = host.eq(Indices.remainder(host, extents, TileShape.WIDE), Value.of(0));
    return launcher.placeWide(
        widens ? divisible : Value.FALSE,
        () -> dispatch(shape.with(shape.depth(), TileShape.WIDE)),
        () -> dispatch(shape));
  }

  private Dispatch dispatch(TileShape shape) {
    Dispatch dispatch = launcher.dispatch(new Tile(host, contraction, shape, length), null);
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
