package dev.merapi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.GpuException;
import dev.merapi.internal.Settings;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.numerics.lowering.QuirkProbe;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The self-test finds wrong instructions, and their replacements are right. */
class SelfTestTest {
  private static final Set<Quirk> REPLACED =
      EnumSet.of(
          Quirk.EXACT_FLOAT_ROUNDING,
          Quirk.EXACT_DOUBLE_ROUNDING,
          Quirk.EXACT_FLOAT_CONVERSIONS,
          Quirk.EXACT_DOUBLE_CONVERSIONS,
          Quirk.EXACT_HALF_CONVERSIONS,
          Quirk.EXACT_INTEGER_DIVISION,
          Quirk.EXACT_HIGH_PRODUCTS,
          Quirk.EXACT_DOT_PRODUCTS,
          Quirk.EXACT_BIT_OPERATIONS);

  @TempDir Path cache;

  @ParameterizedTest
  @EnumSource
  void theReplacementsPassIt(Quirk.Probe part) {
    QuirkProbe probe = probe(part);
    Map<Quirk, String> all = new EnumMap<>(Quirk.class);
    REPLACED.forEach(quirk -> all.put(quirk, "forced"));
    withDefects(
        all,
        engine -> {
          assertThat(engine.quirks(REPLACED)).isEmpty();
          Map<Quirk, String> left =
              probe.defects(SelfTest.launch(engine, probe, probe.function("Kernel")));
          left.keySet().removeIf(quirk -> !REPLACED.contains(quirk) && quirk != part.foundation());
          assertThat(left).isEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource
  void everyQuirkHasATrialThatCanFail(Quirk.Probe part) {
    QuirkProbe probe = probe(part);
    Set<Quirk> expected = EnumSet.allOf(Quirk.class);
    expected.removeIf(quirk -> !quirk.probes().contains(part) || quirk == Quirk.KEEPS_SUBNORMALS);
    if (!Rig.engine().target().has(Feature.INTEGER_DOT_PRODUCT)) {
      expected.remove(Quirk.EXACT_DOT_PRODUCTS);
    }
    assertThat(probe.defects(new long[probe.resultCount()]).keySet()).isEqualTo(expected);
  }

  @Test
  void aDefectThatNothingCanReplaceIsNamed() {
    assumeFalse(Settings.isMinimalTarget(), "the minimal target has no self-test");
    QuirkProbe probe = probe(Quirk.Probe.INTEGERS);
    Map<Quirk, String> defects = probe.defects(new long[probe.resultCount()]);
    withDefects(
        defects,
        engine ->
            assertThatThrownBy(() -> SelfTest.launch(engine, probe, probe.function("Kernel")))
                .isInstanceOf(GpuException.class)
                .hasMessageContainingAll(engine.name(), "not(0) on i32 gives 0, not -1"));
  }

  @Test
  void aDriversSettingsAreToldApart() {
    String plain = DriverEnvironment.variables(Map.of("HOME", "a"));
    assertThat(DriverEnvironment.variables(Map.of("HOME", "b"))).isEqualTo(plain);
    assertThat(DriverEnvironment.variables(Map.of("GALLIUM_OVERRIDE_CPU_CAPS", "avx")))
        .isNotEqualTo(plain)
        .isNotEqualTo(DriverEnvironment.variables(Map.of("GALLIUM_OVERRIDE_CPU_CAPS", "sse2")));
  }

  private static QuirkProbe probe(Quirk.Probe part) {
    assumeTrue(
        part != Quirk.Probe.DOUBLES || Rig.engine().target().has(Feature.FLOAT64),
        "the device has no doubles");
    return new QuirkProbe(part, Rig.engine().target());
  }

  /** Runs a test on an engine that finds these defects in its cache. */
  private void withDefects(Map<Quirk, String> defects, Consumer<Engine> test) {
    Engine engine = Rig.separateEngine("merapi.cache", cache.toString());
    String before = System.setProperty("merapi.cache", cache.toString());
    try {
      Quirks names = new Quirks(engine, engine.context().device.adapter());
      for (Quirk.Probe part : Quirk.Probe.values()) {
        DiskCache.standard().write(names.entryName(part), Quirks.format(defects));
      }
      test.accept(engine);
    } finally {
      System.getProperties().compute("merapi.cache", (name, ours) -> before);
      Rig.close(engine);
    }
  }
}
