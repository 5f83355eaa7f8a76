package dev.merapi.internal.device;

import java.util.Map;

/** Makes a device's compute pipelines, whose only inputs are push constants. */
public interface Pipelines {
  /**
   * Compiles a module whose entry point is {@code main}.
   *
   * @param constants the 32-bit specialisation constants, by id
   * @param subgroupSize the size to require, or 0 for the driver's choice
   * @param fullSubgroups whether every subgroup must have all of its lanes
   */
  long create(int[] spirv, int[] constants, int subgroupSize, boolean fullSubgroups);

  /** Destroys a pipeline that no unfinished command uses. */
  void destroy(long pipeline);

  /** What the driver tells of a pipeline's machine code, if {@code merapi.statistics} is set. */
  Map<String, String> statistics(long pipeline);
}
