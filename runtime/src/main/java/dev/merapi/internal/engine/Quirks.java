package dev.merapi.internal.engine;

import dev.merapi.internal.vulkan.Adapter;
import dev.merapi.translator.ir.Quirk;
import java.util.EnumSet;
import java.util.Set;

/** How one device's driver differs from others. */
final class Quirks {
  private final Adapter adapter;

  Quirks(Engine engine, Adapter adapter) {
    this.adapter = adapter;
  }

  /** Those of some quirks that the driver has. */
  Set<Quirk> among(Set<Quirk> wanted) {
    Set<Quirk> found = EnumSet.noneOf(Quirk.class);
    // Working around these is harmless where they are absent, and speed matters little here.
    if (adapter.isSoftware()) {
      found.add(Quirk.CAPS_LOOPS);
      found.add(Quirk.FOLDS_ZERO);
    }
    found.retainAll(wanted);
    return found;
  }
}
