package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.Settings;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.device.Adapter;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.attribute.Quirk;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** How one device's driver differs from others. */
final class Quirks {
  /** Change this with the self-test, so that stored answers are dropped. */
  private static final String VERSION = "quirks-2";

  private final Engine engine;
  private final Adapter adapter;

  /** For each probe that has run, the quirks that it disproved, and how. */
  private final Map<Quirk.Probe, Map<Quirk, String>> defects = new EnumMap<>(Quirk.Probe.class);

  Quirks(Engine engine, Adapter adapter) {
    this.engine = engine;
    this.adapter = adapter;
  }

  /** Those of some quirks that the driver has. The minimal target trusts no instruction. */
  Set<Quirk> among(Set<Quirk> wanted) {
    Set<Quirk> found = EnumSet.noneOf(Quirk.class);
    for (Quirk quirk : wanted) {
      if (quirk.probes().isEmpty() ? adapter.isSoftware() : passes(quirk)) {
        found.add(quirk);
      }
    }
    return found;
  }

  /** Throws if the probe for one of these quirks finds a defect that nothing can work around. */
  void checkArithmetic(Set<Quirk> wanted) {
    for (Quirk quirk : wanted) {
      for (Quirk.Probe probe : quirk.probes()) {
        String defect = applies(probe) ? defects(probe).get(probe.foundation()) : null;
        if (defect != null) {
          throw new GpuException(
              "The driver of "
                  + adapter.name()
                  + " fails the self-test of its basic arithmetic: "
                  + defect
                  + ". Use another driver or device.");
        }
      }
    }
  }

  private boolean passes(Quirk quirk) {
    boolean tested = false;
    for (Quirk.Probe probe : quirk.probes()) {
      if (applies(probe)) {
        if (defects(probe).containsKey(quirk)) {
          return false;
        }
        tested = true;
      }
    }
    return tested;
  }

  private boolean applies(Quirk.Probe probe) {
    // On a processor without F16C, lavapipe crashes while it compiles the instruction for halves.
    return !Settings.isMinimalTarget()
        && (probe != Quirk.Probe.HALVES || !adapter.isSoftware())
        && (probe != Quirk.Probe.DOUBLES || engine.target().has(Feature.FLOAT64));
  }

  private synchronized Map<Quirk, String> defects(Quirk.Probe probe) {
    Map<Quirk, String> found = defects.get(probe);
    if (found == null) {
      found = recallOrTest(probe);
      defects.put(probe, found);
    }
    return found;
  }

  private Map<Quirk, String> recallOrTest(Quirk.Probe probe) {
    String name = entryName(probe);
    DiskCache cache = DiskCache.standard();
    byte[] stored = cache.read(name);
    if (stored != null) {
      return parse(stored);
    }
    Map<Quirk, String> found = SelfTest.run(engine, probe);
    cache.write(name, format(found));
    return found;
  }

  /** The name under which a probe's answer is stored. */
  String entryName(Quirk.Probe probe) {
    // Features decide which instructions are tried, and under which modes.
    StringBuilder conditions = new StringBuilder(DriverEnvironment.of(adapter));
    for (Feature feature : Feature.values()) {
      conditions.append(engine.target().has(feature) ? '+' : '-');
    }
    String hash = Integer.toHexString(conditions.toString().hashCode());
    return String.join("-", adapter.identity().concat(hash), VERSION, probe.name());
  }

  /** A line for each defect. */
  static byte[] format(Map<Quirk, String> defects) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Quirk, String> defect : defects.entrySet()) {
      text.append(defect.getKey().name()).append(' ').append(defect.getValue()).append('\n');
    }
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static Map<Quirk, String> parse(byte[] stored) {
    Map<Quirk, String> defects = new EnumMap<>(Quirk.class);
    for (String line : new String(stored, StandardCharsets.UTF_8).split("\n", 0)) {
      for (Quirk quirk : Quirk.values()) {
        if (line.startsWith(quirk.name().concat(" "))) {
          defects.put(quirk, line.substring(quirk.name().length() + 1));
        }
      }
    }
    return defects;
  }
}
