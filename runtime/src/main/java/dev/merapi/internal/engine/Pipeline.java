package dev.merapi.internal.engine;

import dev.merapi.translator.program.Code;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.Shader;
import java.util.List;

/** A shader compiled for a device, and what is known of how long it runs there. */
final class Pipeline {
  /**
   * How many groups a shader without long loops is trusted to run well within a watchdog's time.
   */
  private static final long GROUPS_WITHOUT_LONG_LOOPS = 1 << 22;

  final String name;
  final long handle;
  final boolean mayThrow;
  final boolean mayRunLong;

  /** The sites that the status block may name, or none if it only ever says "stopped". */
  final List<FaultSite> sites;

  private final long[] sizes;
  private final boolean isForHugeArrays;
  private volatile long quickGroups;

  Pipeline(long handle, Shader shader, boolean capsLoops, long[] sizes, boolean isForHugeArrays) {
    Code code = shader.code();
    name = shader.name();
    this.handle = handle;
    this.sizes = sizes;
    this.isForHugeArrays = isForHugeArrays;
    mayThrow = code.mayFault();
    mayRunLong = code.mayRunLong();
    sites = mayThrow || capsLoops ? code.faultSites() : List.of();
    forgetSpeed();
  }

  boolean serves(long[] arguments, boolean hugeArrays) {
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] != arguments[i]) {
        return false;
      }
    }
    return hugeArrays == isForHugeArrays;
  }

  /** The most groups that should go into one submission; 0 until that has been measured. */
  long quickGroups() {
    return quickGroups;
  }

  void setQuickGroups(long groups) {
    quickGroups = groups;
  }

  void forgetSpeed() {
    quickGroups = mayRunLong ? 0 : GROUPS_WITHOUT_LONG_LOOPS;
  }
}
