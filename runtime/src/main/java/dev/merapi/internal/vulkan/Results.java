package dev.merapi.internal.vulkan;

import dev.merapi.GpuException;
import org.lwjgl.vulkan.VK10;

/** Turns Vulkan's result codes into exceptions. */
final class Results {
  private Results() {}

  /** Throws if the result is an error; statuses such as a timeout are not. */
  static void check(int result, String call) {
    if (result < 0) {
      throw new GpuException(describe(result) + " (" + call + " returned " + result + ")");
    }
  }

  static boolean isOutOfMemory(int result) {
    return result == VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY
        || result == VK10.VK_ERROR_OUT_OF_HOST_MEMORY
        || result == VK10.VK_ERROR_TOO_MANY_OBJECTS;
  }

  private static String describe(int result) {
    return switch (result) {
      case VK10.VK_ERROR_OUT_OF_HOST_MEMORY -> "The Vulkan driver is out of host memory";
      case VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY -> "The device is out of memory";
      case VK10.VK_ERROR_DEVICE_LOST -> "The device was lost";
      case VK10.VK_ERROR_INCOMPATIBLE_DRIVER -> "No Vulkan driver is installed";
      case VK10.VK_ERROR_LAYER_NOT_PRESENT -> "A requested Vulkan layer is not installed";
      case VK10.VK_ERROR_INITIALIZATION_FAILED -> "The Vulkan driver failed to start";
      default -> "The Vulkan driver failed";
    };
  }
}
