package dev.merapi.internal.vulkan;

import org.jspecify.annotations.Nullable;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkMemoryType;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;

/**
 * One of a device's kinds of memory.
 *
 * @param flags the properties that it is used for, which may be fewer than it has
 */
record MemoryType(int index, int flags, long heapSize) {
  static final int LOCAL = VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  static final int MAPPED =
      VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  static final int CACHED = VK10.VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

  /** The first allowed type with these flags; Vulkan lists those with fewer extras first. */
  static @Nullable MemoryType find(
      VkPhysicalDeviceMemoryProperties properties, int allowed, int flags) {
    for (int index = 0; index < properties.memoryTypeCount(); index++) {
      VkMemoryType type = properties.memoryTypes(index);
      if ((allowed >> index & 1) != 0 && (type.propertyFlags() & flags) == flags) {
        return new MemoryType(index, flags, properties.memoryHeaps(type.heapIndex()).size());
      }
    }
    return null;
  }

  boolean isMapped() {
    return (flags & MAPPED) != 0;
  }

  boolean isCached() {
    return (flags & CACHED) != 0;
  }
}
