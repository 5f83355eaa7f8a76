package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.Interior;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.Schedule.Bins;
import dev.merapi.translator.schedule.plan.Schedule.Widening;
import java.util.ArrayList;
import java.util.List;

/** The {@link StreamShape}s for a nest: as many iterations at once as keep the memory busy. */
final class StreamCandidates {
  /** The unrolling that hides latency when there are too few iterations to do so. */
  static final int DEEP_UNROLL = 32;

  /** How many loads of one array an invocation should have in flight. A reduction takes more. */
  private static final int LANES = 4;

  /** The weight of a body that does little more than load. */
  private static final int LIGHT = 8;

  private final NestFacts facts;
  private final LoopNest nest;
  private final Region interior;
  private final AccessPatterns accesses;
  private final List<Integer> order;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  StreamCandidates(NestFacts facts) {
    this.facts = facts;
    this.nest = Serialize.apply(facts.nest);
    this.interior = new Interior(nest.body()).body();
    this.accesses = new AccessPatterns(nest.with(interior));
    this.order = accesses.order();
  }

  Schedule plain() {
    return Schedule.of(single(256), facts.hasSoftwareDoubles ? 1 : 4, Widening.NONE);
  }

  /** In order, from those for many iterations to those for few. */
  List<Schedule> all(Bins bins) {
    List<Schedule> all = new ArrayList<>();
    if (facts.hasSoftwareDoubles) {
      all.add(new Schedule(single(128), false, false, 1, bins, Widening.SAFE, null));
    } else if (!summaries.of(nest.body()).hasLoop()) {
      all.add(straight(bins));
      if (bins == Bins.GLOBAL && nest.reduction().isEmpty()) {
        all.add(Schedule.of(single(128), 1, Widening.SAFE));
      }
    } else if (!accesses.inLoops()) {
      all.add(new Schedule(compact(), false, false, 4, bins, Widening.SAFE, null));
    } else {
      StreamShape sharing = sharingLayout();
      if (sharing.lanes() > 1) {
        all.add(sharing(sharing, bins));
      }
      all.add(jammed(interior.contains(Opcode.LOOP) ? compact() : single(128), 8, bins));
      all.add(jammed(single(32), DEEP_UNROLL, bins));
    }
    return all;
  }

  private static Schedule jammed(StreamShape shape, int unroll, Bins bins) {
    return new Schedule(shape, false, true, unroll, bins, Widening.ALIGNED, null);
  }

  private StreamShape single(int groupSize) {
    return StreamShape.single(order, facts.groupSize(groupSize));
  }

  /** Groups that keep together the iterations that run equally long. */
  private StreamShape compact() {
    return single(128).withWidth(8);
  }

  /** The most iterations that one invocation should take, by the size of the code. */
  private int mostLanes() {
    return interior.contains(Opcode.NEW_ARRAY)
        ? 1
        : Math.max(1, Integer.highestOneBit(Weight.JAM_BUDGET / Weight.of(interior)));
  }

  /** For a body without loops: runs of 16 bytes, and several of them in flight. */
  private Schedule straight(Bins bins) {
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

    return either(false, adjacent, 1, base.with(0, 1, columns, 0), 1, bins);
  }

  private Schedule sharing(StreamShape spaced, Bins bins) {
    int x = order.get(0);
    int lanes = spaced.axes().get(0).lanes();
    if (lanes == 1 || accesses.locality(x) <= 0) {
      return jammed(spaced, 4, bins);
    }
    // Adjacent windows overlap, the more so the further their loops are unrolled.
    StreamShape adjacent = spaced.with(0, lanes, 1, accesses.misalignment(x, lanes));
    return either(true, adjacent, 16, spaced, 4, bins);
  }

  /** Adjacent iterations where their accesses can be wide, and otherwise spaced ones. */
  private Schedule either(
      boolean jam,
      StreamShape adjacent,
      int adjacentUnroll,
      StreamShape spaced,
      int spacedUnroll,
      Bins bins) {
    // A floating-point reduction keeps its shape, so that its bits do not depend on alignment.
    StreamShape narrow = nest.reduction().isInexact() ? adjacent : spaced;
    Schedule unaligned = new Schedule(narrow, false, jam, spacedUnroll, bins, Widening.SAFE, null);
    return new Schedule(adjacent, false, jam, adjacentUnroll, bins, Widening.ALIGNED, unaligned);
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
