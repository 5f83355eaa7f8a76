package dev.merapi.translator.program;

import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import java.util.List;
import java.util.Set;

/**
 * A shader's module, and what only emitting it reveals.
 *
 * @param spirv the module, which must not be modified
 */
public record ShaderCode(int[] spirv, Traits traits) {
  /** Lavapipe silently goes wrong at a nesting of 80, and its compiler adds a few levels. */
  public static final int SOFTWARE_NESTING_LIMIT = 72;

  /**
   * What the runtime needs to know of a module.
   *
   * @param quirks those that the module has a specialisation constant for
   * @param sharedBytes the terms of a group's shared memory
   * @param nesting how deep its branches, or its loops, nest
   * @param weight about how many instructions an invocation runs, with one trip of each long loop
   * @param softwareDoubles the source lines whose doubles run on integers
   */
  public record Traits(
      List<FaultSite> faultSites,
      List<Requirement> requirements,
      Set<Quirk> quirks,
      List<Size> sharedBytes,
      SubgroupUse subgroups,
      int nesting,
      int weight,
      ShaderSize size,
      List<String> softwareDoubles) {}

  /** A feature that the module needs, and the first line that needs it. */
  public record Requirement(Feature feature, Position position) {}

  /** The module to use if an array is longer than {@link Abi#MAX_ORDINARY_ARRAY_BYTES}. */
  public int[] spirvForHugeArrays() {
    return HugeArrayRewrite.rewrite(spirv);
  }

  public List<FaultSite> faultSites() {
    return traits.faultSites();
  }

  public Set<Quirk> quirks() {
    return traits.quirks();
  }

  /** Whether the shader can throw a Java exception. */
  public boolean mayFault() {
    return count(FaultSite.Cause.CHECK) > 0;
  }

  /** Whether it has a loop that is not provably short, and so looks at the stop word. */
  public boolean mayRunLong() {
    return count(FaultSite.Cause.STOPPED) > 0;
  }

  /** Whether it looks at the stop word in more places than the one before its start. */
  public boolean pollsInLoops() {
    return count(FaultSite.Cause.STOPPED) > 1;
  }

  private int count(FaultSite.Cause cause) {
    int count = 0;
    for (FaultSite site : faultSites()) {
      count += site.cause() == cause ? 1 : 0;
    }
    return count;
  }
}
