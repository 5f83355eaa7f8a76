package dev.merapi.internal.engine;

import dev.merapi.internal.dispatch.Launch;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.numerics.lowering.QuirkProbe;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Shader;
import java.util.List;
import java.util.Map;

/** Tries a device's arithmetic instructions. Only a process that has no stored answer loads it. */
final class SelfTest {
  private SelfTest() {}

  /** The quirks that a probe disproves, each with a case that shows it. */
  static Map<Quirk, String> run(Engine engine, Quirk.Probe part) {
    QuirkProbe probe = new QuirkProbe(part, engine.target());
    return probe.defects(launch(engine, probe, probe.function(QuirkProbe.CLASS_NAME)));
  }

  static long[] launch(Engine engine, QuirkProbe probe, Function function) {
    Shader shader =
        Outliner.outline(function, engine.target(), List.of(), Map.of()).shaders().get(0);
    long[] results = new long[probe.resultCount()];
    Object[] arrays = new Object[shader.arguments().size()];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = shader.arguments().get(i).writes() ? results : probe.operands();
    }
    Launch launch = engine.begin();
    try {
      launch.dispatch(shader, probe.groups(), 1, 1, new long[arrays.length], arrays);
      launch.finish();
    } finally {
      launch.abort();
    }
    return results;
  }
}
