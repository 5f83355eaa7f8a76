package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Timestamps;
import java.nio.LongBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;

/** Timestamps in a query pool. */
final class VulkanTimestamps implements Timestamps {

  private final long pool;
  private final VulkanDevice device;

  VulkanTimestamps(VulkanDevice device) {
    this.device = device;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkQueryPoolCreateInfo info =
          VkQueryPoolCreateInfo.calloc(stack)
              .sType$Default()
              .queryType(VK10.VK_QUERY_TYPE_TIMESTAMP)
              .queryCount(COUNT);
      LongBuffer created = stack.mallocLong(1);
      device.check(
          VK10.vkCreateQueryPool(device.handle(), info, null, created), "vkCreateQueryPool");
      pool = created.get(0);
    }
  }

  @Override
  public long nanos(int index) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      LongBuffer ticks = stack.callocLong(1);
      device.check(
          VK10.vkGetQueryPoolResults(
              device.handle(), pool, index, 1, ticks, Long.BYTES, VK10.VK_QUERY_RESULT_64_BIT),
          "vkGetQueryPoolResults");
      // A double would round a large count of ticks, so only the fraction of the period is one.
      double period = device.adapter().nanosPerTick();
      return ticks.get(0) * (long) period + (long) (ticks.get(0) * (period % 1));
    }
  }

  @Override
  public long handle() {
    return pool;
  }

  void destroy() {
    VK10.vkDestroyQueryPool(device.handle(), pool, null);
  }
}
