package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.generate.Bins;
import dev.merapi.translator.schedule.generate.Launcher;
import dev.merapi.translator.schedule.generate.StreamMapping;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Interior;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.unroll.JamSerialLoops;
import dev.merapi.translator.schedule.unroll.Unroll;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The schedule that fits any nest: each invocation runs whole iterations, as many at once as keep
 * the memory busy.
 */
final class Streams {
  /** The instructions that a trip of an unrolled loop may have, for each iteration in it. */
  private static final int TRIP_BUDGET = 48;

  /** Below this many iterations a multiprocessor is mostly idle, and only latency matters. */
  private static final double SCARCE = 512;

  /**
   * From this many iterations, a multiprocessor is still full when each invocation takes several.
   */
  private static final double AMPLE = 4096;

  /** How many loads of one array an invocation should have in flight. A reduction takes more. */
  private static final int LANES = 4;

  /** The weight of a body that does little more than load. */
  private static final int LIGHT = 8;

  private final Builder host;
  private final Launcher launcher;
  private final LoopNest nest;

  private final Region interior;
  private final AccessPatterns accesses;
  private final List<Integer> order;
  private final Summary.Cache summaries = new Summary.Cache();

  Streams(Builder host, Launcher launcher, LoopNest nest) {
    this.host = host;
    this.launcher = launcher;
    this.nest = Serialize.apply(nest);

    this.interior = new Interior(this.nest.body()).body();
    this.accesses = new AccessPatterns(nest.with(interior));
    this.order = accesses.order();
  }

  /** One small variant, for launches that defeat the others. */
  List<Value> placePlain() {
    return launcher.place(() -> dispatch(nest, single(256), null, 4));
  }

  List<Value> place() {
    Bins copies = Bins.copies(host, nest, launcher.target());
    return host.ifElse(copies.pays(), () -> place(copies), this::placeUncopied);
  }

  /** Caches give each group a fixed share of the iterations, which inner loops may make uneven. */
  private List<Value> placeUncopied() {
    Bins caches = Bins.caches(host, nest, launcher.target());
    Value pays = summaries.of(nest.body()).hasLoop() ? Value.FALSE : caches.pays();
    return host.ifElse(pays, () -> place(caches), () -> place(null));
  }

  private List<Value> place(@Nullable Bins bins) {
    if (summaries.of(nest.body()).hasLoop()) {
      return placeLoops(bins);
    }
    boolean maps = bins == null && nest.reduction().isEmpty();
    return host.ifElse(
        maps ? nest.fills(host, SCARCE) : Value.TRUE,
        () -> placeStraight(bins),
        () -> launcher.placeNarrow(() -> dispatch(nest, single(128), null, 1)));
  }

  private StreamShape single(int groupSize) {
    return StreamShape.single(order, launcher.groupSize(groupSize));
  }

  /** Groups that keep together the iterations that run equally long. */
  private StreamShape compact() {
    return single(128).withWidth(8);
  }

  private DispatchCode dispatch(
      LoopNest laid, StreamShape layout, @Nullable Bins bins, int unroll) {
    launcher.remark(
        (layout.lanes() == 1 ? "one iteration" : layout.lanes() + " iterations")
            + " an invocation, with loop "
            + (order.get(0) + 1)
            + " of the nest across neighbours"
            + (bins == null ? "" : ", accumulating in shared memory"));
    DispatchCode dispatch = launcher.dispatch(new StreamMapping(host, laid, layout), bins);
    return unroll == 1 ? dispatch : Unroll.apply(host, dispatch, unroll, TRIP_BUDGET * unroll);
  }

  /** The most iterations that one invocation should take, by the size of the code. */
  private int mostLanes() {
    return interior.contains(Opcode.NEW_ARRAY)
        ? 1
        : Math.max(1, Integer.highestOneBit(Weight.JAM_BUDGET / Weight.of(interior)));
  }

  private List<Value> placeStraight(@Nullable Bins bins) {
    int most = mostLanes();
    int x = order.get(0);
    int y = order.get(Math.min(1, order.size() - 1));
    int bytes = accesses.denseBytes(x);
    int record = bytes == 0 ? accesses.recordBytes(x) : 0;
    int unit = record > 0 ? Math.min(16, Integer.lowestOneBit(record)) : bytes;
    int run = Math.min(most, unit == 0 ? 1 : 16 / unit);
    boolean transposes = y != x && accesses.denseBytes(y) > 0;
    int rows = Math.min(most / run, transposes ? 4 : y != x && accesses.isReusedAlong(y) ? 2 : 1);
    int wanted =
        nest.reduction().isEmpty() ? LANES : Weight.of(interior) <= LIGHT ? 4 * LANES : 2 * LANES;
    // A record of several wide accesses is enough to have in flight.
    int repeats = record > 16 ? 1 : Math.max(1, Math.min(most, wanted) / (run * rows));
    StreamShape column = single(256).with(1, rows, 1, 0);
    StreamShape base = transposes && nest.reduction().isEmpty() ? column.withWidth(8) : column;
    StreamShape adjacent = base.with(0, run, repeats, accesses.misalignment(x, run));
    int columns = Math.max(1, Math.min(most, wanted) / rows);
    return placeEither(nest, adjacent, 1, base.with(0, 1, columns, 0), 1, bins);
  }

  /** Places the layout that wants wide accesses, and the one for when it cannot have them. */
  private List<Value> placeEither(
      LoopNest laid,
      StreamShape adjacent,
      int adjacentUnroll,
      StreamShape spaced,
      int spacedUnroll,
      @Nullable Bins bins) {
    // A floating-point reduction keeps its layout, so that its bits do not depend on alignment.
    StreamShape otherwise = nest.reduction().isInexact() ? adjacent : spaced;
    return launcher.placeWide(
        Value.TRUE,
        () -> dispatch(laid, adjacent, bins, adjacentUnroll),
        () -> dispatch(laid, otherwise, bins, spacedUnroll));
  }

  private List<Value> placeLoops(@Nullable Bins bins) {
    if (!accesses.inLoops()) {
      return launcher.placeNarrow(() -> dispatch(nest, compact(), bins, 4));
    }
    StreamShape single = interior.contains(Opcode.LOOP) ? compact() : single(128);
    LoopNest jammed = JamSerialLoops.apply(nest);
    return host.ifElse(
        host.and(host.not(nest.fillsAsTuned(host, SCARCE)), hasLongLoop()),
        () -> launcher.placeWide(() -> dispatch(jammed, single(32), bins, 32)),
        () -> {
          StreamShape shared = sharingLayout();
          return host.ifElse(
              shared.lanes() == 1 ? Value.FALSE : nest.fillsAsTuned(host, AMPLE),
              () -> placeSharing(jammed, shared, bins),
              () -> launcher.placeWide(() -> dispatch(jammed, single, bins, 8)));
        });
  }

  private List<Value> placeSharing(LoopNest jammed, StreamShape spaced, @Nullable Bins bins) {
    int x = order.get(0);
    int lanes = spaced.axes().get(0).lanes();
    if (lanes == 1 || accesses.locality(x) <= 0) {
      return launcher.placeWide(() -> dispatch(jammed, spaced, bins, 4));
    }
    // Adjacent windows overlap, the more so the further their loops are unrolled.
    StreamShape adjacent = spaced.with(0, lanes, 1, accesses.misalignment(x, lanes));
    return placeEither(jammed, adjacent, 16, spaced, 4, bins);
  }

  /** A host condition that some serial loop is long enough for deep unrolling. */
  private Value hasLongLoop() {
    Ranges ranges = nest.ranges(host);
    List<Value> found = new ArrayList<>(List.of(Value.FALSE));
    ranges.walk(
        nest.body(),
        loop -> {
          if (LoopForms.countsByOne(loop) && !summaries.of(loop.body()).hasLoop()) {
            Value start = ranges.of(loop.operand(0)).low();
            Value end = ranges.of(loop.operand(1)).high();
            if (start != null && end != null) {
              found.set(0, host.or(found.get(0), host.le(Value.of(128L), host.sub(end, start))));
            }
          }
        });
    return found.get(0);
  }

  /** Several iterations along each axis on which the serial loops keep step and share loads. */
  private StreamShape sharingLayout() {
    StreamShape layout = single(128);
    int left = Math.min(mostLanes(), 8);
    for (int place = 0; place < Math.min(2, order.size()) && left > 1; place++) {
      int axis = order.get(place);
      if ((accesses.isReusedAlong(axis) || accesses.slidesAlong(axis)) && keepsStep(axis)) {
        // Invocations that each read their own row already crowd the cache.
        int lanes = Math.min(left, place == 0 && accesses.locality(axis) < 0 ? 1 : 4);
        layout = place == 0 ? layout.with(0, 1, lanes, 0) : layout.with(1, lanes, 1, 0);
        left /= lanes;
      }
    }
    return layout;
  }

  private boolean keepsStep(int axis) {
    for (Instruction loop : interior.flatten()) {
      if (loop.opcode() == Opcode.LOOP
          || (loop.opcode() == Opcode.FOR
              && (!LoopForms.isSimple(loop, summaries)
                  || accesses.dependence().uses(loop.operands().subList(0, 3), axis)))) {
        return false;
      }
    }
    return true;
  }
}
