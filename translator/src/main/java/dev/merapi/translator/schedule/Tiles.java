package dev.merapi.translator.schedule;

import dev.merapi.translator.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses at launch whether to tile a {@link Contraction}, and how large. */
final class Tiles {
  /** How many tiles each multiprocessor must have for their size to pay. */
  private static final double ENOUGH_GROUPS = Knob.of("enough", 90) / 100.0;

  /** The most 32-bit registers that an invocation's block may take. */
  private static final int REGISTERS = 64;

  /** The most instructions that the code around the loop may add up to in a block. */
  private static final int EDGE_BUDGET = 4096;

  private final Builder host;
  private final Launcher launcher;
  private final Contraction contraction;
  private final Nest nest;
  private final Target target;
  private final Value length;

  Tiles(Builder host, Launcher launcher, Contraction contraction, Target target) {
    this.host = host;
    this.launcher = launcher;
    this.contraction = contraction;
    this.nest = contraction.nest();
    this.target = target;
    this.length = host.sub(contraction.loop().operand(1), contraction.loop().operand(0));
  }

  /** A host condition under which tiling is possible, and pays. */
  Value pay() {
    Value pays = host.lt(contraction.loop().operand(0), contraction.loop().operand(1));
    // Well short of the largest int, so that rounding up to whole tiles cannot overflow.
    Value limit = Value.of(1 << 30);
    pays =
        host.and(
            pays,
            host.and(host.le(Value.of(nest.rank() == 1 ? 64 : 4), length), host.le(length, limit)));
    for (int place = 0; place < Math.min(2, nest.rank()); place++) {
      pays =
          host.and(
              pays, host.and(host.le(Value.of(12), extent(place)), host.le(extent(place), limit)));
    }
    return (nest.rank() == 1 ? line(1) : block(2, 2)) == null || Knob.of("tile", 1) == 0
        ? Value.FALSE
        : pays;
  }

  private Value extent(int place) {
    return nest.extents().get(contraction.order().get(place));
  }

  List<Value> place() {
    if (nest.rank() == 1) {
      Tile.Shape pairs = line(Knob.of("lineLanes", 2));
      Value many = pairs == null ? Value.FALSE : nest.fills(host, Knob.of("lineMany", 1024));
      return host.ifElse(many, () -> placeLine(pairs), () -> placeLine(line(1)));
    }
    int most = mostLanes();
    Tile.Shape large = most >= 32 ? block(8, most / 8) : null;
    Tile.Shape medium = most >= 16 ? block(4, 4) : null;
    return host.ifElse(
        fills(large),
        () -> placeBlock(large),
        () ->
            host.ifElse(
                fills(medium),
                () -> placeBlock(medium),
                () -> launcher.placeNarrow(dispatch(block(2, 2)))));
  }

  private int mostLanes() {
    int words = 0;
    for (Value carried : contraction.loop().results()) {
      words += Math.max(1, carried.type().kind().bytes() / 4);
    }
    int weight = Loops.weight(nest.body());
    return Integer.highestOneBit(Math.min(REGISTERS / Math.max(words, 1), EDGE_BUDGET / weight));
  }

  /** Whether there are enough tiles of this shape, mostly full. */
  private Value fills(Tile.@Nullable Shape shape) {
    if (shape == null) {
      return Value.FALSE;
    }
    Value fills = nest.fills(host, ENOUGH_GROUPS * shape.span(0) * shape.span(1));
    for (int place = 0; place < 2; place++) {
      fills = host.and(fills, host.le(Value.of(shape.span(place) * 3 / 4), extent(place)));
    }
    return fills;
  }

  private List<Value> placeLine(Tile.@Nullable Shape shape) {
    Dispatch tiled = dispatch(shape);
    Dispatch dispatch =
        tiled.with(
            Unroll.apply(tiled.body(), Knob.of("lineUnroll", 8), Knob.of("lineBudget", 640)));
    return launcher.placeNarrow(dispatch);
  }

  private List<Value> placeBlock(Tile.@Nullable Shape maybe) {
    Tile.Shape shape = Objects.requireNonNull(maybe);
    int run = 4;
    Value remainders = host.and(host.or(host.or(extent(0), extent(1)), length), Value.of(run - 1));
    Dispatch narrow = dispatch(shape);
    return host.ifElse(
        contraction.masks().isEmpty() ? host.eq(remainders, Value.of(0)) : Value.FALSE,
        () ->
            launcher.placeWide(
                dispatch(new Tile.Shape(shape.invocations(), shape.lanes(), shape.depth(), run)),
                () -> narrow),
        () -> launcher.placeNarrow(narrow));
  }

  private Dispatch dispatch(Tile.@Nullable Shape shape) {
    return launcher.dispatch(
        new Tile(host, contraction, Objects.requireNonNull(shape), length), null);
  }

  private Tile.@Nullable Shape line(int lanes) {
    int invocations = launcher.groupSize(Knob.of("lineGroup", 128));
    return lanes > mostLanes() && lanes > 1
        ? null
        : deepest(List.of(invocations, 1), List.of(lanes, 1), Knob.of("lineDepth", 256));
  }

  private Tile.@Nullable Shape block(int columns, int rows) {
    int depth = columns * rows >= 32 ? Knob.of("depth", 16) : 32;
    return deepest(List.of(16, launcher.groupSize(256) / 16), List.of(columns, rows), depth);
  }

  /** The shape with the longest stretch, up to this depth, that fits in shared memory. */
  private Tile.@Nullable Shape deepest(List<Integer> invocations, List<Integer> lanes, int most) {
    for (int depth = most; depth >= 4; depth /= 2) {
      Tile.Shape shape = new Tile.Shape(invocations, lanes, depth, 1);
      // A little is left for the flags by which a group votes.
      int bytes = 64;
      for (Contraction.Staged staged : contraction.staged()) {
        bytes +=
            Tile.BUFFERS
                * depth
                * shape.pitch(staged.place())
                * staged.load().result().type().kind().bytes();
      }
      if (bytes <= target.sharedBytes()) {
        return shape;
      }
    }
    return null;
  }
}
