package dev.merapi.internal.program;

import dev.merapi.internal.cache.DiskCache;
import dev.merapi.translator.program.Program;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kernel's tunings: one for each power of two of its size, on the device that it last ran on. */
public final class TuningTable {
  private static final int SIZES = 64;

  private final Program program;
  private final @Nullable Tuning[] bySize = new Tuning[SIZES];
  private @Nullable String device;

  TuningTable(Program program) {
    this.program = program;
  }

  /** The tuning for a launch whose first tunable nest has this many iterations. */
  public synchronized Tuning of(String deviceIdentity, double size) {
    if (!deviceIdentity.equals(device)) {
      device = deviceIdentity;
      Arrays.fill(bySize, null);
    }
    int power = Math.min(Math.max(Math.getExponent(size), 0), SIZES - 1);
    Tuning tuning = bySize[power];
    if (tuning == null) {
      // Kernels that collide here share a choice, which can only cost time.
      int kernel =
          Objects.hash(
              program.plan().name(), program.classHashes(), program.plan().parameters().size());
      tuning =
          new Tuning(
              DiskCache.standard(),
              String.join("-", deviceIdentity, Integer.toHexString(kernel), Integer.toString(power))
                  .concat(".tuning"));
      bySize[power] = tuning;
    }
    return tuning;
  }
}
