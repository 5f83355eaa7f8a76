package dev.merapi.algorithms;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.GpuException;
import dev.merapi.kernel.GroupLimits;

/** Tells an algorithm when the JVM stands in for a GPU, where plain loops beat grid kernels. */
final class Fallback {
  private Fallback() {}

  /**
   * Returns whether this launch runs on the JVM as the default device. The answer is a constant of
   * a translation, so the code that it guards need not be fit for a device.
   */
  static boolean applies() {
    // The JVM gives Vulkan's minimum, so only the least of devices come to the second test.
    GroupLimits limits = GroupLimits.ofDevice();
    return limits.invocations() == 128
        && limits.sharedBytes() == 16 << 10
        && Default.DEVICE.isJvm();
  }

  /** Each answer is a class, because a kernel is translated for the classes that it meets. */
  private interface Answer {
    boolean isJvm();
  }

  private record Jvm() implements Answer {
    @Override
    public boolean isJvm() {
      return true;
    }
  }

  private record Vulkan() implements Answer {
    @Override
    public boolean isJvm() {
      return false;
    }
  }

  private static final class Default {
    static final Answer DEVICE = ask();

    private static Answer ask() {
      try {
        return Gpu.device().kind() == Device.Kind.JVM ? new Jvm() : new Vulkan();
      } catch (GpuException noDefault) {
        // The launch that asks has a device all the same, so it was given the JVM by name.
        return new Jvm();
      }
    }
  }
}
