package dev.merapi.translator.schedule;

import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationObserver;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.passes.DeadCode;
import dev.merapi.translator.schedule.generate.Launcher;
import dev.merapi.translator.schedule.generate.Setting;
import dev.merapi.translator.schedule.generate.TeamMapping;
import dev.merapi.translator.schedule.generate.TeamSplit;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.prepare.AssumeRectangles;
import dev.merapi.translator.schedule.prepare.DeviceTotals;
import dev.merapi.translator.schedule.prepare.DivideByConstants;
import dev.merapi.translator.schedule.prepare.LiftInnerLoops;
import dev.merapi.translator.schedule.prepare.PackColumns;
import dev.merapi.translator.schedule.prepare.PickRows;
import dev.merapi.translator.schedule.prepare.PromoteAccumulators;
import dev.merapi.translator.schedule.prepare.ProveChecks;
import dev.merapi.translator.schedule.prepare.SplitIndex;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each outermost parallel loop with dispatches.
 *
 * <p>Input: a simplified function whose PARALLEL loops hold no host-only instruction.
 *
 * <p>Output: no PARALLEL remains. Each loop has become host code that tests whether the launch
 * allows the tuned variants: no check that they omit can fail, and no arrays that they take for
 * distinct overlap. If not, the loop runs as written.
 */
public final class Scheduler extends Rewriter {
  private final Target target;
  private final boolean defers;
  private final TranslationObserver observer;
  private final DeviceTotals totals = new DeviceTotals();

  /** How many of the host's own loops are around the instruction in hand. */
  private int hostLoops;

  private Scheduler(Target target, boolean defers, TranslationObserver observer) {
    this.target = target;
    this.defers = defers;
    this.observer = observer;
  }

  /**
   * Schedules a kernel.
   *
   * @param defers whether to leave each variant DEFERRED, rather than build them all
   */
  public static Function run(
      Function function, Target target, boolean defers, TranslationObserver observer) {
    Scheduler scheduler = new Scheduler(target, defers, observer);
    return DeadCode.remove(scheduler.run(scheduler.totals.apply(function)));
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
    Instruction loop = copyAside(instruction);
    // What a host loop uses again and again stays on the device, so its footprints only cost time.
    Setting setting = new Setting(target, defers, hostLoops == 0, observer, loop.position());
    List<Value> cells = totals.cells(instruction);
    bind(instruction.results(), schedule(loop, cells == null ? null : map(cells), setting));
  }

  /** Gives the loop's results, or else leaves its totals in the cells. */
  private List<Value> schedule(Instruction loop, @Nullable List<Value> cells, Setting setting) {
    Assumptions assumptions = new Assumptions(builder);
    Instruction tuned = PickRows.apply(builder, loop);
    tuned = AssumeRectangles.apply(builder, tuned, assumptions);
    tuned = SplitIndex.apply(builder, tuned, assumptions);
    tuned = Serialize.whereOrderMatters(ProveChecks.apply(builder, tuned, assumptions, observer));
    tuned = LiftInnerLoops.apply(builder, tuned, assumptions);
    tuned = PromoteAccumulators.apply(builder, tuned, assumptions);
    if (hostLoops == 0) {
      tuned = PackColumns.apply(builder, tuned, assumptions);
    }
    Flattener flattener = new Flattener(builder, tuned, assumptions);
    return builder.ifElse(
        assumptions.condition(),
        () ->
            flattener.run(
                loop.operandsFrom(1), (nest, values) -> runTuned(nest, values, cells, setting)),
        () -> runPlain(loop, cells, setting.quiet()));
  }

  private List<Value> runPlain(Instruction loop, @Nullable List<Value> cells, Setting setting) {
    NestReduction reduction = new NestReduction(loop);
    List<Value> results =
        new Flattener(builder, Serialize.whereOrderMatters(loop), null)
            .run(
                cells == null ? loop.operandsFrom(1) : reduction.identity(builder),
                (nest, values) -> {
                  Launcher launcher = new Launcher(builder, nest, setting);
                  return launcher.finish(
                      launcher.whenPicked(() -> placePlain(launcher, nest)), values);
                });
    if (cells == null) {
      return results;
    }
    reduction.store(builder, cells, Value.of(0), results);
    return List.of();
  }

  private List<Value> placePlain(Launcher launcher, LoopNest written) {
    LoopNest nest = DivideByConstants.apply(builder, written);
    Supplier<List<Value>> streams = () -> new Streams(builder, launcher, nest).placePlain();
    if (!TeamMapping.fits(nest)) {
      return streams.get();
    }
    Teams teams = new Teams(builder, launcher, nest);
    return builder.ifElse(teams.pay(), teams::placePlain, streams);
  }

  private List<Value> runTuned(
      LoopNest written, List<Value> initial, @Nullable List<Value> cells, Setting setting) {
    Launcher launcher = new Launcher(builder, written, setting, cells);
    LoopNest nest = DivideByConstants.apply(builder, written);
    Supplier<List<Value>> streams = () -> new Streams(builder, launcher, nest).place();
    boolean teams = TeamMapping.fits(nest);
    Supplier<List<Value>> untiled = teams ? () -> placeTeams(launcher, nest, streams) : streams;
    // A team for each row beats staging rows, where the source allows one.
    boolean shares = nest.rank() == 1 && teams;
    List<Value> placed = shares ? untiled.get() : placeTiles(launcher, nest, untiled);
    if (cells == null) {
      return launcher.finish(placed, initial);
    }
    launcher.finishOnDevice(placed);
    return List.of();
  }

  private List<Value> placeTiles(
      Launcher launcher, LoopNest nest, Supplier<List<Value>> otherwise) {
    Assumptions assumptions = new Assumptions(builder);
    Contraction contraction = Contraction.find(builder, nest, assumptions);
    if (contraction != null) {
      Tiles tiles = new Tiles(builder, launcher, contraction);
      return builder.ifElse(
          builder.and(assumptions.condition(), tiles.pay()), tiles::place, otherwise);
    }
    if (nest.body().contains(Opcode.FOR) || nest.body().contains(Opcode.PARALLEL)) {
      launcher.remark(
          "not tiled: that takes an inner loop with the same bounds in all iterations, no store or"
              + " check in or before it, and loads that neighbours share");
    }
    return otherwise.get();
  }

  private List<Value> placeTeams(
      Launcher launcher, LoopNest nest, Supplier<List<Value>> otherwise) {
    Teams teams = new Teams(builder, launcher, nest);
    Supplier<List<Value>> whole = () -> builder.ifElse(teams.pay(), teams::place, otherwise);
    if (!TeamSplit.fits(nest)) {
      return whole.get();
    }
    TeamSplit split = new TeamSplit(builder, nest, teams.largest());
    return builder.ifElse(
        split.pays(),
        () -> {
          launcher.remark(
              "the inner reduction is cut into parts when the outer iterations are few");
          List<LoopNest> nests = split.nests();
          new Teams(builder, launcher.beforehand(nests.get(0)), nests.get(0))
              .placeWith(teams.largest());
          return new Teams(builder, launcher.instead(nests.get(1)), nests.get(1)).placePlain();
        },
        whole);
  }
}
