package dev.merapi.kernel;

/**
 * The most that one group of a grid kernel may have.
 *
 * @param invocations in the group
 * @param sharedBytes in all its shared arrays
 */
public record GroupLimits(int invocations, int sharedBytes) {
  /**
   * {@return limits that the device which runs this launch allows} They are constants of the
   * translation, so a kernel's serial code can size a grid kernel by them. A precompiled kernel may
   * be told less than the device has, and the JVM gives Vulkan's minimum.
   */
  public static GroupLimits ofDevice() {
    return new GroupLimits(128, 16 << 10);
  }
}
