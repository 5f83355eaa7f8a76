package dev.merapi.translator.transform;

import dev.merapi.translator.FileTests;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.transform.fusion.FuseLoops;
import dev.merapi.translator.transform.loops.CountedLoops;
import dev.merapi.translator.transform.loops.HoistInvariants;
import dev.merapi.translator.transform.loops.RecognizeParallelLoops;
import dev.merapi.translator.transform.loops.UnrollSmallLoops;
import dev.merapi.translator.transform.placement.FieldsToValues;
import dev.merapi.translator.transform.placement.SerialCode;
import dev.merapi.translator.transform.races.CheckDependences;
import dev.merapi.translator.transform.reductions.ArrayReductions;
import dev.merapi.translator.transform.simplify.DeadCode;
import dev.merapi.translator.transform.simplify.NarrowDoubles;
import dev.merapi.translator.transform.simplify.NestConditions;
import dev.merapi.translator.transform.simplify.ScalarArrays;
import dev.merapi.translator.transform.simplify.Simplify;
import dev.merapi.translator.transform.simplify.Specialize;
import dev.merapi.translator.transform.simplify.StructureExits;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class PassFilesTest {
  @TestFactory
  List<DynamicTest> files() throws IOException, URISyntaxException {
    return FileTests.in(
        "passes",
        Map.ofEntries(
            Map.entry("dead-code", DeadCode::remove),
            Map.entry("structure-exits", StructureExits::apply),
            Map.entry("narrow-doubles", function -> DeadCode.remove(NarrowDoubles.apply(function))),
            Map.entry("simplify", Simplify::apply),
            Map.entry("hoist-invariants", HoistInvariants::apply),
            Map.entry("counted-loops", function -> new CountedLoops().run(function)),
            Map.entry("unroll", UnrollSmallLoops::apply),
            Map.entry("scalar-arrays", ScalarArrays::apply),
            Map.entry(
                "specialize-first-as-3",
                function ->
                    Specialize.apply(function, Map.of(function.parameters().get(0), Value.of(3)))),
            Map.entry("parallel-loops", RecognizeParallelLoops::apply),
            Map.entry("array-reductions", ArrayReductions::apply),
            Map.entry("check-dependences", CheckDependences::apply),
            Map.entry(
                "fuse-loops", function -> FuseLoops.apply(function, TranslationObserver.NONE)),
            Map.entry("nest-conditions", NestConditions::apply),
            Map.entry("fields-to-values", FieldsToValues::apply),
            Map.entry(
                "serial-code",
                function -> SerialCode.apply(function, Target.BASELINE, TranslationObserver.NONE)),
            Map.entry(
                "all",
                function -> Pipeline.run(function, Target.BASELINE, TranslationObserver.NONE))));
  }
}
