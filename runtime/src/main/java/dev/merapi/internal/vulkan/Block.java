package dev.merapi.internal.vulkan;

import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkMemoryAllocateFlagsInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/**
 * One allocation of the driver's, with one buffer over all of it.
 *
 * @param hostAddress where it is mapped, or 0
 */
record Block(long memory, long buffer, long size, long deviceAddress, long hostAddress) {
  private static final int USAGE =
      VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
          | VK10.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
          | VK10.VK_BUFFER_USAGE_TRANSFER_DST_BIT
          | VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

  /** A new block, or null if the driver has no room for it. */
  static @Nullable Block allocate(VulkanDevice device, int type, long size, boolean map) {
    VkDevice handle = device.handle();
    long buffer = createBuffer(device, size);
    long memory = VK10.VK_NULL_HANDLE;
    Block block = null;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkMemoryAllocateInfo info =
          VkMemoryAllocateInfo.calloc(stack)
              .sType$Default()
              .pNext(
                  VkMemoryAllocateFlagsInfo.calloc(stack)
                      .sType$Default()
                      .flags(VK12.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT))
              .allocationSize(requirements(handle, buffer, stack).size())
              .memoryTypeIndex(type);
      LongBuffer created = stack.mallocLong(1);
      int result = VK10.vkAllocateMemory(handle, info, null, created);
      if (Results.isOutOfMemory(result)) {
        return null;
      }
      device.check(result, "vkAllocateMemory");
      memory = created.get(0);
      device.check(VK10.vkBindBufferMemory(handle, buffer, memory, 0), "vkBindBufferMemory");
      PointerBuffer mapped = stack.callocPointer(1);
      if (map) {
        device.check(VK10.vkMapMemory(handle, memory, 0, size, 0, mapped), "vkMapMemory");
      }
      long address =
          VK12.vkGetBufferDeviceAddress(
              handle, VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(buffer));
      block = new Block(memory, buffer, size, address, mapped.get(0));
      return block;
    } finally {
      if (block == null) {
        VK10.vkDestroyBuffer(handle, buffer, null);
        VK10.vkFreeMemory(handle, memory, null);
      }
    }
  }

  /** A bit for each memory type that a block can have. */
  static int allowedTypes(VulkanDevice device) {
    long buffer = createBuffer(device, Memory.ALIGNMENT);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      return requirements(device.handle(), buffer, stack).memoryTypeBits();
    } finally {
      VK10.vkDestroyBuffer(device.handle(), buffer, null);
    }
  }

  private static VkMemoryRequirements requirements(
      VkDevice device, long buffer, MemoryStack stack) {
    VkMemoryRequirements requirements = VkMemoryRequirements.malloc(stack);
    VK10.vkGetBufferMemoryRequirements(device, buffer, requirements);
    return requirements;
  }

  private static long createBuffer(VulkanDevice device, long size) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkBufferCreateInfo info =
          VkBufferCreateInfo.calloc(stack).sType$Default().size(size).usage(USAGE);
      if (device.transferFamily() != device.computeFamily()) {
        info.sharingMode(VK10.VK_SHARING_MODE_CONCURRENT)
            .pQueueFamilyIndices(
                stack.ints(device.computeFamily().index(), device.transferFamily().index()));
      }
      LongBuffer created = stack.mallocLong(1);
      device.check(VK10.vkCreateBuffer(device.handle(), info, null, created), "vkCreateBuffer");
      return created.get(0);
    }
  }

  void destroy(VulkanDevice device) {
    device.invalidateRecordings();
    VK10.vkDestroyBuffer(device.handle(), buffer, null);
    VK10.vkFreeMemory(device.handle(), memory, null);
  }
}
