package dev.merapi.internal.engine;

import dev.merapi.translator.Feature;
import dev.merapi.translator.ir.Quirk;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.lowering.QuirkProbe;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.spirv.Outliner;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tries a device's floating-point instructions. Only a process that has no stored answer loads it.
 */
final class SelfTest {
  private SelfTest() {}

  static Set<Quirk> run(Engine engine) {
    Set<Quirk> tested = EnumSet.noneOf(Quirk.class);
    Set<Quirk> disproved = EnumSet.noneOf(Quirk.class);
    for (Type type : List.of(Type.F32, Type.F64)) {
      if (type == Type.F32 || engine.target().has(Feature.FLOAT64)) {
        QuirkProbe probe = new QuirkProbe(type);
        tested.addAll(probe.tested());
        disproved.addAll(probe.disproved(launch(engine, probe)));
      }
    }
    tested.removeAll(disproved);
    return tested;
  }

  private static long[] launch(Engine engine, QuirkProbe probe) {
    Shader shader =
        Outliner.outline(probe.function(), engine.target(), List.of(), Map.of()).shaders().get(0);
    long[] results = new long[probe.resultCount()];
    Object[] arrays = new Object[shader.arguments().size()];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = shader.arguments().get(i).writes() ? results : probe.operands();
    }
    Launch launch = engine.beginAside();
    try {
      launch.dispatch(shader, QuirkProbe.GROUPS, 1, 1, new long[arrays.length], arrays);
      launch.finish();
    } finally {
      launch.abort();
    }
    return results;
  }
}
