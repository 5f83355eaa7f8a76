package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.Commands;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreTypeCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreWaitInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkTimelineSemaphoreSubmitInfo;

/**
 * A reusable command buffer, with a timeline semaphore to wait for it.
 *
 * <p>Every structure that a submission needs is laid out once, so submitting allocates nothing.
 */
final class VulkanBatch implements Batch {
  private static final int NATIVE_BYTES = 1024;

  /** Owns the structures below; the collector frees it with this object. */
  private final ByteBuffer structures = ByteBuffer.allocateDirect(NATIVE_BYTES);

  private final Commands recorded = new Commands();
  private final VulkanDevice device;
  private final VulkanLane lane;
  private final VkCommandBuffer buffer;
  private final VkCommandBufferBeginInfo beginInfo;
  private final VkSubmitInfo submitInfo;
  private final VkSemaphoreWaitInfo waitInfo;
  private final LongBuffer signalled;
  private final LongBuffer reached;
  private final CommandWriter writer;
  private final int period;
  private long submissions;
  private long pool;
  private long semaphore;
  private int recordedGeneration;
  private boolean isRunning;

  VulkanBatch(VulkanDevice device, VulkanLane lane, int period) {
    this.period = period;
    this.device = device;
    this.lane = lane;
    MemoryStack lasting = MemoryStack.create(structures);
    try {
      buffer = createObjects();
    } catch (RuntimeException e) {
      destroy();
      throw e;
    }
    signalled = lasting.callocLong(1);
    reached = lasting.callocLong(1);
    writer =
        new CommandWriter(
            buffer,
            device.pipelines().layout(),
            lane.family == device.computeFamily(),
            lasting.nmalloc(Long.BYTES, CommandWriter.SCRATCH_BYTES));
    LongBuffer semaphores = lasting.longs(semaphore);
    beginInfo = VkCommandBufferBeginInfo.calloc(lasting).sType$Default();
    submitInfo =
        VkSubmitInfo.calloc(lasting)
            .sType$Default()
            .pNext(
                VkTimelineSemaphoreSubmitInfo.calloc(lasting)
                    .sType$Default()
                    .pSignalSemaphoreValues(signalled))
            .pCommandBuffers(lasting.pointers(buffer))
            .pSignalSemaphores(semaphores);
    waitInfo =
        VkSemaphoreWaitInfo.calloc(lasting)
            .sType$Default()
            .semaphoreCount(1)
            .pSemaphores(semaphores)
            .pValues(signalled);
  }

  private VkCommandBuffer createObjects() {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      LongBuffer created = stack.mallocLong(1);
      VkCommandPoolCreateInfo poolInfo =
          VkCommandPoolCreateInfo.calloc(stack)
              .sType$Default()
              .queueFamilyIndex(lane.family.index());
      device.check(
          VK10.vkCreateCommandPool(device.handle(), poolInfo, null, created),
          "vkCreateCommandPool");
      pool = created.get(0);
      VkSemaphoreCreateInfo semaphoreInfo =
          VkSemaphoreCreateInfo.calloc(stack)
              .sType$Default()
              .pNext(
                  VkSemaphoreTypeCreateInfo.calloc(stack)
                      .sType$Default()
                      .semaphoreType(VK12.VK_SEMAPHORE_TYPE_TIMELINE));
      device.check(
          VK10.vkCreateSemaphore(device.handle(), semaphoreInfo, null, created),
          "vkCreateSemaphore");
      semaphore = created.get(0);
      VkCommandBufferAllocateInfo bufferInfo =
          VkCommandBufferAllocateInfo.calloc(stack)
              .sType$Default()
              .commandPool(pool)
              .commandBufferCount(1);
      PointerBuffer allocated = stack.mallocPointer(1);
      device.check(
          VK10.vkAllocateCommandBuffers(device.handle(), bufferInfo, allocated),
          "vkAllocateCommandBuffers");
      return new VkCommandBuffer(allocated.get(0), device.handle());
    }
  }

  @Override
  public void submit(Commands commands) {
    if (recordedGeneration != device.generation() || !commands.isSameAs(recorded)) {
      record(commands);
    }
    // A rehearsal differs only in data, so that the JIT sees the branches that real batches take.
    int count = 1 - Long.signum(++submissions % period);
    signalled.put(0, signalled.get(0) + count);
    device.check(lane.submit(count, submitInfo.address()), "vkQueueSubmit");
    isRunning = true;
  }

  private void record(Commands commands) {
    recorded.clear();
    recordedGeneration = device.generation();
    device.check(VK10.vkResetCommandPool(device.handle(), pool, 0), "vkResetCommandPool");
    device.check(VK10.vkBeginCommandBuffer(buffer, beginInfo), "vkBeginCommandBuffer");
    writer.write(commands);
    device.check(VK10.vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
    recorded.addAll(commands);
  }

  @Override
  public boolean isDone() {
    if (isRunning) {
      int result = VK12.vkGetSemaphoreCounterValue(device.handle(), semaphore, reached);
      device.checkWait(result, "vkGetSemaphoreCounterValue");
      endIf(reached.get(0) == signalled.get(0));
    }
    return !isRunning;
  }

  @Override
  public boolean await(long nanos) {
    if (isRunning) {
      int result = VK12.vkWaitSemaphores(device.handle(), waitInfo, nanos);
      device.checkWait(result, "vkWaitSemaphores");
      endIf(result == VK10.VK_SUCCESS);
    }
    return !isRunning;
  }

  private void endIf(boolean hasEnded) {
    if (hasEnded) {
      isRunning = false;
      lane.ended();
    }
  }

  void destroy() {
    VK10.vkDestroySemaphore(device.handle(), semaphore, null);
    VK10.vkDestroyCommandPool(device.handle(), pool, null);
  }
}
