package dev.merapi.internal.vulkan;

import static dev.merapi.internal.vulkan.MemoryType.CACHED;
import static dev.merapi.internal.vulkan.MemoryType.LOCAL;
import static dev.merapi.internal.vulkan.MemoryType.MAPPED;

import dev.merapi.GpuException;
import dev.merapi.internal.Settings;
import dev.merapi.internal.device.Block;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.device.MemoryPool;
import dev.merapi.internal.device.MemoryPools;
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
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;

/** One memory type of a device, as a source of blocks. */
record VulkanMemory(VulkanDevice device, MemoryType type) implements Block.Source {
  private static final long SHARED_CAPACITY = 128L << 20;
  private static final long HOST_IDLE_LIMIT = 256L << 20;
  private static final long LOCAL_IDLE_LIMIT = 4L << 30;
  private static final int USAGE =
      VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
          | VK10.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
          | VK10.VK_BUFFER_USAGE_TRANSFER_DST_BIT
          | VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

  /** Chooses a memory type for each pool. */
  static MemoryPools pools(VulkanDevice device) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPhysicalDeviceMemoryProperties all = VkPhysicalDeviceMemoryProperties.malloc(stack);
      VK10.vkGetPhysicalDeviceMemoryProperties(device.handle().getPhysicalDevice(), all);
      int allowed = allowedTypes(device);
      int unified = device.adapter().mayUnifyMemory() ? MAPPED | CACHED : 0;
      MemoryType local = first(all, allowed, LOCAL | unified, LOCAL);
      MemoryType shared = first(all, allowed, LOCAL | MAPPED | unified, LOCAL | MAPPED, MAPPED);
      MemoryType host = first(all, allowed, MAPPED | CACHED, MAPPED);
      long capacity = Math.min(local.heapSize(), Settings.memoryLimit());
      return new MemoryPools(
          new MemoryPool(
              device,
              new VulkanMemory(device, local),
              capacity,
              Math.min(capacity / 4, LOCAL_IDLE_LIMIT)),
          new MemoryPool(
              device,
              new VulkanMemory(device, shared),
              Math.min(shared.heapSize() / 2, SHARED_CAPACITY),
              SHARED_CAPACITY),
          new MemoryPool(device, new VulkanMemory(device, host), host.heapSize(), HOST_IDLE_LIMIT),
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

  @Override
  public long largestBlock() {
    return device.adapter().largestAllocation();
  }

  @Override
  public boolean isCached() {
    return type.isCached();
  }

  @Override
  public @Nullable Block allocate(long size) {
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
              .memoryTypeIndex(type.index());
      LongBuffer created = stack.mallocLong(1);
      int result = VK10.vkAllocateMemory(handle, info, null, created);
      if (Results.isOutOfMemory(result)) {
        return null;
      }
      device.check(result, "vkAllocateMemory");
      memory = created.get(0);
      device.check(VK10.vkBindBufferMemory(handle, buffer, memory, 0), "vkBindBufferMemory");
      PointerBuffer mapped = stack.callocPointer(1);
      if (type.isMapped()) {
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
  private static int allowedTypes(VulkanDevice device) {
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

  @Override
  public void destroy(Block block) {
    device.invalidateRecordings();
    VK10.vkDestroyBuffer(device.handle(), block.buffer(), null);
    VK10.vkFreeMemory(device.handle(), block.memory(), null);
  }
}
