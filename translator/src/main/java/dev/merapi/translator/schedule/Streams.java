package dev.merapi.translator.schedule;

import dev.merapi.translator.Target;
import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The schedule that fits any nest: each invocation runs whole iterations, as many at once as keep
 * the memory busy.
 */
final class Streams {
  /** The most instructions that the iterations of one invocation may add up to. */
  private static final int JAM_BUDGET = Knob.of("jamBudget", 1000);

  /** Below this many iterations a multiprocessor is mostly idle, and only latency matters. */
  private static final double SCARCE = Knob.of("scarce", 512);

  /**
   * From this many iterations, a multiprocessor is still full when each invocation takes several.
   */
  private static final double AMPLE = Knob.of("ample", 4096);

  private final Builder host;
  private final Launcher launcher;
  private final Nest nest;
  private final Target target;
  private final Accesses accesses;
  private final List<Integer> order;
  private final Summary.Cache summaries = new Summary.Cache();

  Streams(Builder host, Launcher launcher, Nest nest, Target target) {
    this.host = host;
    this.launcher = launcher;
    this.nest = Serialize.apply(nest);
    this.target = target;
    this.accesses = new Accesses(this.nest);
    this.order = accesses.order();
  }

  /** One small variant, for launches that defeat the others. */
  List<Value> placePlain() {
    return launcher.place(dispatch(single(256), null, 4));
  }

  List<Value> place() {
    Bins bins = new Bins(host, nest, target);
    return host.ifElse(bins.pays(), () -> place(bins), () -> place(null));
  }

  private List<Value> place(@Nullable Bins bins) {
    return summaries.of(nest.body()).hasLoop() ? placeLoops(bins) : placeStraight(bins);
  }

  private Layout single(int groupSize) {
    return Layout.single(order, launcher.groupSize(groupSize));
  }

  private Dispatch dispatch(Layout layout, @Nullable Bins bins, int unroll) {
    Dispatch dispatch = launcher.dispatch(new Mapping(host, nest, layout), bins);
    launcher.remark(
        layout.lanes()
            + " iteration(s) an invocation, with loop "
            + (order.get(0) + 1)
            + " of the nest across neighbours"
            + (bins == null ? "" : ", accumulating in shared memory"));
    return dispatch.with(
        Unroll.apply(dispatch.body(), unroll, Knob.of("unrollBudget", 48) * Math.max(unroll, 4)));
  }

  /** The most iterations that one invocation should take, by the size of the code. */
  private int mostLanes() {
    int weight = Loops.weight(nest.body());
    return nest.body().contains(Opcode.NEW_ARRAY)
        ? 1
        : Math.max(1, Integer.highestOneBit(JAM_BUDGET / weight));
  }

  private List<Value> placeStraight(@Nullable Bins bins) {
    int most = mostLanes();
    int x = order.get(0);
    int bytes = accesses.denseBytes(x);
    int run = Math.min(most, bytes == 0 ? 1 : 16 / bytes);
    int rows = 1;
    if (order.size() > 1) {
      int y = order.get(1);
      boolean transposes = accesses.denseBytes(y) > 0;
      rows =
          Math.min(most / run, transposes ? 4 : accesses.isReusedAlong(y) ? Knob.of("rows", 2) : 1);
    }
    int wanted = nest.reduction().isEmpty() ? Knob.of("lanes", 4) : Knob.of("reduceLanes", 8);
    int repeats = Math.max(1, Math.min(most, wanted) / (run * rows));
    Layout base = single(Knob.of("groupSize", 256)).with(1, rows, 1, 0);
    if (rows > 1 && accesses.denseBytes(order.get(1)) > 0) {
      base = base.withWidth(Knob.of("transposeWidth", 8));
    }
    Layout adjacent = base.with(0, run, repeats, accesses.misalignment(x, run));
    // A reduction keeps its layout, so that its bits do not depend on alignment.
    Layout spaced =
        hasFloatReduction()
            ? adjacent
            : spaced(base, Math.max(1, Math.min(most, Knob.of("spaced", 4)) / rows), rows);
    return launcher.placeWide(
        Value.TRUE, () -> dispatch(adjacent, bins, 1), () -> dispatch(spaced, bins, 1));
  }

  private static Layout spaced(Layout base, int columns, int rows) {
    return base.with(0, 1, columns, 0).with(1, rows, 1, 0);
  }

  private boolean hasFloatReduction() {
    return nest.reduction().types().contains(Type.F32)
        || nest.reduction().types().contains(Type.F64);
  }

  private List<Value> placeLoops(@Nullable Bins bins) {
    if (!accesses.inLoops()) {
      // Compact groups keep together the iterations that run equally long.
      return launcher.placeNarrow(
          dispatch(single(Knob.of("loopGroup", 128)).withWidth(Knob.of("loopWidth", 8)), bins, 4));
    }

    return host.ifElse(
        host.and(host.not(nest.fills(host, SCARCE)), hasLongLoop()),
        () -> placeEither(single(Knob.of("scarceGroup", 32)), bins, Knob.of("deep", 32)),
        () -> {
          Layout shared = sharingLayout();
          return host.ifElse(
              shared.lanes() == 1 ? Value.FALSE : nest.fills(host, AMPLE),
              () -> placeEither(shared, bins, 4),
              () -> placeEither(single(128), bins, Knob.of("unroll", 4)));
        });
  }

  private List<Value> placeEither(Layout layout, @Nullable Bins bins, int unroll) {
    return launcher.placeWide(dispatch(layout, bins, unroll));
  }

  /** A host condition that some serial loop is long enough for deep unrolling. */
  private Value hasLongLoop() {
    Ranges ranges = nest.ranges(host);
    List<Value> found = new ArrayList<>(List.of(Value.FALSE));
    ranges.walk(
        nest.body(),
        loop -> {
          if (Loops.countsByOne(loop) && !summaries.of(loop.body()).hasLoop()) {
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
  private Layout sharingLayout() {
    Layout layout = single(Knob.of("sharingGroup", 128));
    int left = Math.min(mostLanes(), Knob.of("sharingLanes", 8));
    for (int place = 0; place < Math.min(2, order.size()) && left > 1; place++) {
      int axis = order.get(place);
      if (accesses.isReusedAlong(axis) && keepsStep(axis)) {
        int lanes = Math.min(left, 4);
        layout = place == 0 ? layout.with(0, 1, lanes, 0) : layout.with(1, lanes, 1, 0);
        left /= lanes;
      }
    }
    return layout;
  }

  private boolean keepsStep(int axis) {
    for (Instruction loop : nest.body().flatten()) {
      if (loop.opcode() == Opcode.LOOP
          || (loop.opcode() == Opcode.FOR && !Loops.isSimple(loop, summaries))) {
        return false;
      }
      for (Value bound :
          loop.opcode() == Opcode.FOR ? loop.operands().subList(0, 3) : List.<Value>of()) {
        if ((accesses.dependence().of(bound) & 1 << axis) != 0) {
          return false;
        }
      }
    }
    return true;
  }
}
