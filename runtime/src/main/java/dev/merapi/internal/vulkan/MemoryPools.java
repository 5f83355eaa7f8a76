package dev.merapi.internal.vulkan;

import static dev.merapi.internal.vulkan.MemoryType.CACHED;
import static dev.merapi.internal.vulkan.MemoryType.LOCAL;
import static dev.merapi.internal.vulkan.MemoryType.MAPPED;

import dev.merapi.GpuException;
import dev.merapi.internal.Settings;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;

/**
 * A device's memory, by what it is good for.
 *
 * @param local the fastest for shaders; the host reaches it only where memory is unified
 * @param shared fast for shaders and mapped, but scarce, and slow for the host to read
 * @param host the host's own memory, which shaders and copies reach over the bus
 * @param isUnified whether the host reaches {@code local} as fast as its own memory
 */
public record MemoryPools(MemoryPool local, MemoryPool shared, MemoryPool host, boolean isUnified) {
  private static final long SHARED_CAPACITY = 128L << 20;
  private static final long HOST_IDLE_LIMIT = 256L << 20;
  private static final long LOCAL_IDLE_LIMIT = 4L << 30;

  static MemoryPools of(VulkanDevice device) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPhysicalDeviceMemoryProperties all = VkPhysicalDeviceMemoryProperties.malloc(stack);
      VK10.vkGetPhysicalDeviceMemoryProperties(device.handle().getPhysicalDevice(), all);
      int allowed = Block.allowedTypes(device);
      int unified = device.adapter().mayUnifyMemory() ? MAPPED | CACHED : 0;
      MemoryType local = first(all, allowed, LOCAL | unified, LOCAL);
      MemoryType shared = first(all, allowed, LOCAL | MAPPED | unified, LOCAL | MAPPED, MAPPED);
      MemoryType host = first(all, allowed, MAPPED | CACHED, MAPPED);
      long capacity = Math.min(local.heapSize(), Settings.memoryLimit());
      return new MemoryPools(
          new MemoryPool(device, local, capacity, Math.min(capacity / 4, LOCAL_IDLE_LIMIT)),
          new MemoryPool(
              device, shared, Math.min(shared.heapSize() / 2, SHARED_CAPACITY), SHARED_CAPACITY),
          new MemoryPool(device, host, host.heapSize(), HOST_IDLE_LIMIT),
          local.isCached());
    }
  }

  private static MemoryType first(
      VkPhysicalDeviceMemoryProperties properties, int allowed, int... preferences) {
    for (int flags : preferences) {
      MemoryType type = MemoryType.find(properties, allowed, flags);
      if (type != null) {
        return type;
      }
    }
    throw new GpuException("The device lacks a memory type that Vulkan requires");
  }

  /** Gives every empty block back to the driver. */
  public void trim() {
    local.trim();
    shared.trim();
    host.trim();
  }

  void destroy() {
    local.destroy();
    shared.destroy();
    host.destroy();
  }
}
