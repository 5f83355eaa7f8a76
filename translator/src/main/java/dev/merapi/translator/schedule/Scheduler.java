package dev.merapi.translator.schedule;

import static dev.merapi.translator.ir.IrVerifier.checked;

import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.schedule.generate.DeferredNest;
import dev.merapi.translator.schedule.generate.PartialResults;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.CanonicalLoops;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.plan.Candidates;
import dev.merapi.translator.schedule.plan.CostModel;
import dev.merapi.translator.schedule.plan.NestFacts;
import dev.merapi.translator.schedule.plan.Schedule;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.prepare.AssumeRectangles;
import dev.merapi.translator.schedule.prepare.DeviceTotals;
import dev.merapi.translator.schedule.prepare.DivideByConstants;
import dev.merapi.translator.schedule.prepare.LiftInnerLoops;
import dev.merapi.translator.schedule.prepare.PackColumns;
import dev.merapi.translator.schedule.prepare.PickRows;
import dev.merapi.translator.schedule.prepare.PromoteAccumulators;
import dev.merapi.translator.schedule.prepare.ProveChecks;
import dev.merapi.translator.schedule.prepare.SplitIndex;
import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each outermost parallel loop with host code that picks a schedule for it.
 *
 * <p>Input: a simplified function whose PARALLEL loops hold no host-only instruction.
 *
 * <p>Output: no PARALLEL remains outside the nests that DEFERRED instructions hold, one for each
 * candidate schedule. The host first tests whether the launch allows the prepared nest: no check
 * that it omits can fail, and no arrays that it takes for distinct overlap. If not, the loop runs
 * as written.
 */
public final class Scheduler extends Rewriter {
  /** Overrules the cost model. */
  public interface Forcing {
    /** Given a nest's candidates, the schedule to run wherever it applies, or null for none. */
    @Nullable Schedule choose(List<Schedule> candidates);
  }

  private final Target target;
  private final DeviceModel device;
  private final @Nullable Forcing forcing;
  private final TranslationObserver observer;
  private final DeviceTotals totals = new DeviceTotals();

  /** How many of the host's own loops are around the instruction in hand. */
  private int hostLoops;

  private int nests;

  private Scheduler(
      Target target, DeviceModel device, @Nullable Forcing forcing, TranslationObserver observer) {
    this.target = target;
    this.device = device;
    this.forcing = forcing;
    this.observer = observer;
  }

  public static Function run(
      Function function, Target target, DeviceModel device, TranslationObserver observer) {
    return new Scheduler(target, device, null, observer).schedule(function);
  }

  /** As {@link #run(Function, Target, DeviceModel, TranslationObserver)}, with schedules forced. */
  public static Function force(Function function, Target target, Forcing forcing) {
    return new Scheduler(target, DeviceModel.H100, forcing, TranslationObserver.NONE)
        .schedule(function);
  }

  private Function schedule(Function function) {
    return checked(DeadCode.remove(checked(run(checked(totals.apply(function))))));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction.opcode() != Opcode.PARALLEL) {
      int step = instruction.opcode().isLoop() ? 1 : 0;
      hostLoops += step;
      copy(instruction);
      hostLoops -= step;
      return;
    }
    Ops.Parallel loop = (Ops.Parallel) copyAside(instruction);
    List<Value> cells = totals.cells(instruction);
    bind(instruction.results(), schedule(loop, cells == null ? null : map(cells)));
  }

  /** Gives the loop's results, or else leaves its totals in the cells. */
  private List<Value> schedule(Ops.Parallel loop, @Nullable List<Value> cells) {
    Assumptions assumptions = new Assumptions(builder);
    Ops.Parallel tuned = checked(PickRows.apply(builder, loop));
    tuned = checked(AssumeRectangles.apply(builder, tuned, assumptions));
    tuned = checked(SplitIndex.apply(builder, tuned, assumptions));
    tuned = checked(CanonicalLoops.apply(builder, tuned, assumptions));
    tuned = checked(ProveChecks.apply(builder, tuned, assumptions, observer));
    tuned = checked(Serialize.whereOrderMatters(tuned));

    tuned = checked(LiftInnerLoops.apply(builder, tuned, assumptions));
    tuned = checked(PromoteAccumulators.apply(builder, tuned, assumptions));
    if (hostLoops == 0) {
      tuned = checked(PackColumns.apply(builder, tuned, assumptions));
    }
    Flattener flattener = new Flattener(builder, tuned, assumptions);
    return builder.ifElse(
        assumptions.condition(),
        () ->
            flattener.run(
                loop.initial(), (nest, values) -> runNest(loop, nest, true, values, cells)),
        () -> runPlain(loop, cells));
  }

  private List<Value> runPlain(Ops.Parallel loop, @Nullable List<Value> cells) {
    NestReduction reduction = new NestReduction(loop);
    List<Value> results =
        new Flattener(builder, Serialize.whereOrderMatters(loop), null)
            .run(
                cells == null ? loop.initial() : reduction.identity(builder),
                (nest, values) -> runNest(loop, nest, false, values, null));
    if (cells == null) {
      return results;
    }
    reduction.store(builder, cells, Value.of(0), results);
    return List.of();
  }

  private List<Value> runNest(
      Ops.Parallel loop,
      LoopNest written,
      boolean prepared,
      List<Value> initial,
      @Nullable List<Value> cells) {
    PartialResults results = PartialResults.allocate(builder, written, cells);
    // What a host loop uses again and again stays on the device, so its footprints only cost time.
    DeferredNest source = DeferredNest.of(written, results, hostLoops == 0, builder.position());
    LoopNest nest = DivideByConstants.apply(builder, written);
    NestFacts facts = new NestFacts(builder, nest, target, device, prepared);
    List<List<Schedule>> tiers = prepared ? Candidates.all(facts) : Candidates.plain(facts);
    Schedule forced = prepared ? offer(loop.position(), nest, tiers) : null;
    Selector selector = new Selector(builder, nest, new CostModel(builder, facts), source, nests++);
    Value groups = selector.select(tiers, forced).get(0);
    results.combine(builder, groups, written.groupSize(target, 256));
    if (cells == null) {
      return results.fetch(builder, groups, initial);
    }
    NestReduction reduction = written.reduction();
    builder.when(
        builder.le(groups, Value.of(0)),
        () -> reduction.store(builder, cells, Value.of(0), reduction.identity(builder)));
    return List.of();
  }

  /** Shows the candidates to the observer, and gives any schedule that is forced. */
  private @Nullable Schedule offer(Position position, LoopNest nest, List<List<Schedule>> tiers) {
    List<Schedule> all = new ArrayList<>();
    for (List<Schedule> tier : tiers) {
      all.addAll(tier);
    }
    if (observer != TranslationObserver.NONE) {
      if (nest.hasLoop() && !(all.get(0).shape() instanceof TileShape)) {
        observer.remark(
            position,
            "not tiled: that takes a counted inner loop with no store or check in it, and loads that neighbours share");
      }
      all.forEach(schedule -> observer.remark(position, "may run as " + schedule));
    }
    return forcing == null ? null : forcing.choose(all);
  }
}
