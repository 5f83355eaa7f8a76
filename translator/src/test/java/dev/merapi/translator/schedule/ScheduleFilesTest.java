package dev.merapi.translator.schedule;

import dev.merapi.translator.FileTests;
import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationObserver;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.passes.DeadCode;
import dev.merapi.translator.schedule.generate.Launcher;
import dev.merapi.translator.schedule.generate.Setting;
import dev.merapi.translator.schedule.generate.StreamMapping;
import dev.merapi.translator.schedule.generate.TeamMapping;
import dev.merapi.translator.schedule.generate.TileMapping;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Contraction;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.Interior;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.plan.TeamShape;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.prepare.DeviceTotals;
import dev.merapi.translator.schedule.prepare.DivideByConstants;
import dev.merapi.translator.schedule.prepare.LiftInnerLoops;
import dev.merapi.translator.schedule.prepare.PackColumns;
import dev.merapi.translator.schedule.prepare.PickRows;
import dev.merapi.translator.schedule.prepare.PromoteAccumulators;
import dev.merapi.translator.schedule.prepare.ProveChecks;
import dev.merapi.translator.schedule.prepare.SplitIndex;
import dev.merapi.translator.schedule.unroll.Unroll;
import dev.merapi.translator.schedule.unroll.Widen;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each transformation alone. What one assumes shows as an IF around the code that it made. */
class ScheduleFilesTest {
  private interface Step {
    Instruction apply(Builder host, Instruction construct, Assumptions assumptions);
  }

  private interface NestStep {
    DispatchCode apply(Builder host, Launcher launcher, LoopNest nest, Assumptions assumptions);
  }

  private static final List<Integer> ONE_AXIS = List.of(0);

  @TestFactory
  List<DynamicTest> files() throws IOException, URISyntaxException {
    return FileTests.in(
        "schedule",
        Map.ofEntries(
            Map.entry(
                "prove-checks",
                onLoop(
                    (host, loop, assumed) ->
                        ProveChecks.apply(host, loop, assumed, TranslationObserver.NONE))),
            Map.entry("device-totals", function -> new DeviceTotals().apply(function)),
            Map.entry("pick-rows", onLoop((host, loop, assumed) -> PickRows.apply(host, loop))),
            Map.entry("pack-columns", onLoop(PackColumns::apply)),
            Map.entry("split-index", onLoop(SplitIndex::apply)),
            Map.entry("lift", onLoop(LiftInnerLoops::apply)),
            Map.entry("promote", onLoop(PromoteAccumulators::apply)),
            Map.entry(
                "map", onNest((host, launcher, nest, assumed) -> plain(host, launcher, nest))),
            Map.entry(
                "divide",
                onNest(
                    (host, launcher, nest, assumed) ->
                        plain(host, launcher, DivideByConstants.apply(host, nest)))),
            Map.entry(
                "interior",
                onNest(
                    (host, launcher, nest, assumed) ->
                        plain(host, launcher, nest.with(new Interior(nest.body()).body())))),
            Map.entry(
                "unroll",
                onNest(
                    (host, launcher, nest, assumed) ->
                        Unroll.apply(host, plain(host, launcher, nest), 2, 100))),
            Map.entry("jam-and-widen", onNest(ScheduleFilesTest::jamAndWiden)),
            Map.entry(
                "team",
                onNest(
                    (host, launcher, nest, assumed) ->
                        launcher.dispatch(
                            new TeamMapping(host, nest, new TeamShape(4, 2, false), false), null))),
            Map.entry("tile", onNest(ScheduleFilesTest::tile))));
  }

  private static DispatchCode plain(Builder host, Launcher launcher, LoopNest nest) {
    return launcher.dispatch(
        new StreamMapping(host, nest, StreamShape.single(new AccessPatterns(nest).order(), 64)),
        null);
  }

  private static DispatchCode jamAndWiden(
      Builder host, Launcher launcher, LoopNest nest, Assumptions assumed) {
    DispatchCode jammed =
        launcher.dispatch(
            new StreamMapping(host, nest, StreamShape.single(ONE_AXIS, 64).with(0, 2, 1, 0)), null);
    return jammed.with(Widen.apply(host, jammed.body(), assumed, true));
  }

  private static DispatchCode tile(
      Builder host, Launcher launcher, LoopNest nest, Assumptions assumed) {
    Contraction contraction = Contraction.find(host, nest, assumed);
    TileShape shape = TileShape.of(4, nest.rank() == 1 ? 1 : 4, 1, 1, 4);
    return launcher.dispatch(new TileMapping(host, contraction, shape, null), null);
  }

  private static UnaryOperator<Function> onLoop(Step step) {
    return replacing(
        (host, loop) -> {
          Assumptions assumed = new Assumptions(host);
          Instruction changed = step.apply(host, loop, assumed);
          host.when(assumed.condition(), () -> host.append(changed));
        });
  }

  private static UnaryOperator<Function> onNest(NestStep step) {
    Setting setting =
        new Setting(Target.BASELINE, false, false, TranslationObserver.NONE, Position.UNKNOWN);
    return replacing(
        (host, loop) -> {
          Assumptions assumed = new Assumptions(host);
          new Flattener(host, loop, assumed)
              .run(
                  List.of(),
                  (nest, none) -> {
                    DispatchCode dispatch =
                        step.apply(host, new Launcher(host, nest, setting), nest, assumed);
                    host.when(assumed.condition(), () -> dispatch.place(host));
                    return none;
                  });
        });
  }

  /** Replaces the function's parallel loop, which has no results. */
  private static UnaryOperator<Function> replacing(BiConsumer<Builder, Instruction> replacement) {
    return function -> {
      Builder host = new Builder();
      host.begin(function.parameters());
      for (Instruction instruction : function.body().instructions()) {
        if (instruction.opcode() == Opcode.PARALLEL) {
          replacement.accept(host, instruction);
        } else {
          host.append(instruction);
        }
      }
      return DeadCode.remove(new Function(function.name(), function.resultTypes(), host.end()));
    };
  }
}
