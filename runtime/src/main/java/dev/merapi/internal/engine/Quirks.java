package dev.merapi.internal.engine;

import dev.merapi.internal.Settings;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.device.Adapter;
import dev.merapi.translator.ir.Quirk;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one device's driver differs from others. */
final class Quirks {
  /** Working around these is harmless where they are absent, so they need no test. */
  private static final Set<Quirk> OF_SOFTWARE =
      EnumSet.of(
          Quirk.CAPS_LOOPS,
          Quirk.CAPS_NESTING,
          Quirk.FOLDS_ZERO,
          Quirk.NARROWS_COMPARISONS,
          Quirk.LOADS_WHEN_INACTIVE);

  /** Change this with the self-test, so that stored answers are dropped. */
  private static final String CACHE_SUFFIX = "-quirks-1";

  private final Engine engine;
  private final Adapter adapter;
  private @Nullable Set<Quirk> tested;

  Quirks(Engine engine, Adapter adapter) {
    this.engine = engine;
    this.adapter = adapter;
  }

  /** Those of some quirks that the driver has. The minimal target trusts no instruction. */
  Set<Quirk> among(Set<Quirk> wanted) {
    Set<Quirk> found = EnumSet.noneOf(Quirk.class);
    if (adapter.isSoftware()) {
      found.addAll(OF_SOFTWARE);
    }
    if (!OF_SOFTWARE.containsAll(wanted) && !Settings.isMinimalTarget()) {
      found.addAll(tested());
    }
    found.retainAll(wanted);
    return found;
  }

  private synchronized Set<Quirk> tested() {
    if (tested == null) {
      DiskCache cache = DiskCache.standard();
      String name = adapter.identity() + CACHE_SUFFIX;
      byte[] stored = cache.read(name);
      tested = stored == null ? SelfTest.run(engine) : parse(stored);
      if (stored == null) {
        cache.write(name, tested.toString().getBytes(StandardCharsets.UTF_8));
      }
    }
    return tested;
  }

  private static Set<Quirk> parse(byte[] stored) {
    String names = new String(stored, StandardCharsets.UTF_8).replace('[', ' ').replace(']', ',');
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    for (Quirk quirk : Quirk.values()) {
      if (names.contains(" ".concat(quirk.name()).concat(","))) {
        quirks.add(quirk);
      }
    }
    return quirks;
  }
}
