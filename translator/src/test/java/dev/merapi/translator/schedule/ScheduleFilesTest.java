package dev.merapi.translator.schedule;

import dev.merapi.translator.FileTests;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.schedule.generate.DeferredNest;
import dev.merapi.translator.schedule.generate.Generator;
import dev.merapi.translator.schedule.generate.PartialResults;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.Interior;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.prepare.DeviceTotals;
import dev.merapi.translator.schedule.prepare.LiftInnerLoops;
import dev.merapi.translator.schedule.prepare.PackColumns;
import dev.merapi.translator.schedule.prepare.PickRows;
import dev.merapi.translator.schedule.prepare.PromoteAccumulators;
import dev.merapi.translator.schedule.prepare.ProveChecks;
import dev.merapi.translator.schedule.prepare.SplitIndex;
import dev.merapi.translator.transform.simplify.DeadCode;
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
    Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions);
  }

  private static final String SINGLE = "streams group=64 width=32 x=0,1,1,0";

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
            Map.entry("map", under("streams group=64 width=32 x=0,1,1,0 y=1,1,1,0 widen=none")),
            Map.entry("divide", under(SINGLE + " widen=none")),
            Map.entry(
                "interior",
                under(SINGLE + " widen=none", nest -> nest.with(new Interior(nest.body()).body()))),
            Map.entry("unroll", under(SINGLE + " unroll=2 widen=none")),
            Map.entry("jam-and-widen", under("streams group=64 width=32 x=0,2,1,0 widen=aligned")),
            Map.entry("team", under("teams group=4 size=2 widen=none")),
            Map.entry(
                "stage",
                under("tiles group=4 invocations=4,1 lanes=1,1 depth=4 vector=4 widen=none")),
            Map.entry(
                "tile",
                under("tiles group=16 invocations=4,4 lanes=1,1 depth=4 vector=4 widen=none"))));
  }

  private static UnaryOperator<Function> onLoop(Step step) {
    return replacing(
        (host, loop) -> {
          Assumptions assumed = new Assumptions(host);
          Instruction changed = step.apply(host, loop, assumed);
          host.when(assumed.condition(), () -> host.append(changed));
        });
  }

  private static UnaryOperator<Function> under(String schedule) {
    return under(schedule, nest -> nest);
  }

  /** Generates the loop's nest under a schedule. Any variant for unaligned arrays is left out. */
  private static UnaryOperator<Function> under(String schedule, UnaryOperator<LoopNest> change) {
    return replacing(
        (host, loop) -> {
          Assumptions assumed = new Assumptions(host);
          new Flattener(host, loop, assumed)
              .run(
                  List.of(),
                  (nest, none) -> {
                    DeferredNest source =
                        DeferredNest.of(
                            change.apply(nest),
                            PartialResults.allocate(host, nest, null),
                            false,
                            Position.UNKNOWN);
                    Deferred variant =
                        new Deferred(
                            source.function(), new Deferred.Terms(schedule, List.of(), List.of()));
                    Region code = Generator.generate(variant, Target.BASELINE).body();
                    host.when(
                        assumed.condition(),
                        () ->
                            new Rewriter(host) {
                              @Override
                              protected void rewrite(Instruction instruction) {
                                if (instruction.opcode() == Opcode.DEFERRED) {
                                  bind(instruction.result(), Value.of(0));
                                } else {
                                  copy(instruction);
                                }
                              }
                            }.inlineLeading(code, LoopForms.plus(source.inputs(), Value.of(0))));
                    return none;
                  });
        });
  }

  /** Replaces the function's parallel loop, which has no results. */
  private static UnaryOperator<Function> replacing(BiConsumer<Builder, Ops.Parallel> replacement) {
    return function -> {
      Builder host = new Builder();
      host.begin(function.parameters());
      for (Instruction instruction : function.body().instructions()) {
        if (instruction.opcode() == Opcode.PARALLEL) {
          replacement.accept(host, (Ops.Parallel) instruction);
        } else {
          host.append(instruction);
        }
      }
      return DeadCode.remove(new Function(function.name(), function.resultTypes(), host.end()));
    };
  }
}
