package dev.merapi.translator.hardware;

import java.util.EnumSet;
import java.util.Set;

/**
 * What a device offers, as far as translation depends on it.
 *
 * @param groupSize the most invocations in a group
 * @param sharedBytes the most shared memory for a group
 * @param pushBytes the size of the push constants
 */
public record Target(
    Set<Feature> features, int groupSize, int sharedBytes, int pushBytes, Subgroups subgroups) {
  /** Vulkan's minimum limits, and no optional feature. */
  public static final Target MINIMAL = new Target(Set.of(), 128, 16 << 10, 128, Subgroups.of(1));

  /** What kernels are precompiled for. A program asks of a device only the part that it uses. */
  public static final Target BASELINE =
      new Target(EnumSet.allOf(Feature.class), 1024, 48 << 10, 256, Subgroups.of(32));

  /** Whether this has every feature of another, and no lower limit. */
  public boolean covers(Target other) {
    return features.containsAll(other.features)
        && groupSize >= other.groupSize
        && sharedBytes >= other.sharedBytes
        && pushBytes >= other.pushBytes;
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }
}
