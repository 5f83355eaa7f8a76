package dev.merapi.internal.vulkan;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkFenceCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreTypeCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreWaitInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkTimelineSemaphoreSubmitInfo;

/**
 * A reusable command buffer, and the means to wait for it. One thread uses it at a time.
 *
 * <p>Every structure that a submission needs is laid out once, so submitting allocates nothing.
 */
public final class Batch {
  private static final int NATIVE_BYTES = 1024;
  private static final boolean REUSE = !Boolean.getBoolean("merapi.tune.rerecord");
  private static final boolean FENCE = Boolean.getBoolean("merapi.tune.fence");
  private static final boolean MARKER = Boolean.getBoolean("merapi.tune.marker");

  /** Owns the structures below; the collector frees it with this object. */
  private final ByteBuffer structures = ByteBuffer.allocateDirect(NATIVE_BYTES);

  private final Commands recorded = new Commands();
  private final VulkanDevice device;
  private final Queue queue;
  private final VkCommandBuffer buffer;
  private final VkCommandBufferBeginInfo beginInfo;
  private final VkSubmitInfo submitInfo;
  private final VkSemaphoreWaitInfo waitInfo;
  private final LongBuffer signalled;
  private final LongBuffer reached;
  private final LongBuffer fence;
  private final long scratch;
  private final @Nullable Memory marker;
  private long pool;
  private long semaphore;
  private int recordedGeneration;
  private boolean isRunning;
  private boolean isSignalPending;

  Batch(VulkanDevice device, Queue queue) {
    this.device = device;
    this.queue = queue;
    MemoryStack lasting = MemoryStack.create(structures);
    fence = lasting.callocLong(1);
    try {
      buffer = createObjects();
    } catch (RuntimeException e) {
      destroy();
      throw e;
    }
    marker =
        MARKER && queue == device.computeQueue()
            ? Objects.requireNonNull(device.memory().host().allocate(4))
            : null;
    signalled = lasting.callocLong(1);
    reached = lasting.callocLong(1);
    scratch = lasting.nmalloc(Long.BYTES, Commands.SCRATCH_BYTES);
    LongBuffer semaphores = lasting.longs(semaphore);
    beginInfo =
        VkCommandBufferBeginInfo.calloc(lasting)
            .sType$Default()
            .flags(REUSE ? 0 : VK10.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    submitInfo =
        VkSubmitInfo.calloc(lasting).sType$Default().pCommandBuffers(lasting.pointers(buffer));
    if (!FENCE) {
      submitInfo
          .pNext(
              VkTimelineSemaphoreSubmitInfo.calloc(lasting)
                  .sType$Default()
                  .pSignalSemaphoreValues(signalled))
          .pSignalSemaphores(semaphores);
    }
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
          VkCommandPoolCreateInfo.calloc(stack).sType$Default().queueFamilyIndex(queue.family());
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
      if (FENCE) {
        VK10.vkCreateFence(
            device.handle(), VkFenceCreateInfo.calloc(stack).sType$Default(), null, fence);
      }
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

  /** Starts running some commands. The last submission must be done. */
  public void submit(Commands commands) {
    while (isSignalPending) {
      await(1_000_000);
    }
    if (!REUSE || recordedGeneration != device.generation() || !commands.isSameAs(recorded)) {
      record(commands);
    }
    if (FENCE) {
      VK10.vkResetFences(device.handle(), fence);
    }
    if (marker != null) {
      MemoryUtil.memPutInt(marker.hostAddress(), 0);
    }
    signalled.put(0, signalled.get(0) + 1);
    device.check(queue.submit(submitInfo.address(), fence.get(0)), "vkQueueSubmit");
    isRunning = true;
    isSignalPending = true;
  }

  private void record(Commands commands) {
    recorded.clear();
    recordedGeneration = device.generation();
    device.check(VK10.vkResetCommandPool(device.handle(), pool, 0), "vkResetCommandPool");
    device.check(VK10.vkBeginCommandBuffer(buffer, beginInfo), "vkBeginCommandBuffer");
    commands.record(buffer, device.pipelines().layout(), queue == device.computeQueue(), scratch);
    if (marker != null) {
      VK10.vkCmdFillBuffer(buffer, marker.block.buffer(), marker.offset, 4, 1);
    }
    device.check(VK10.vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
    recorded.copyFrom(commands);
  }

  /** Whether the last submission has ended, so that the host sees its writes. Does not wait. */
  public boolean isDone() {
    if (!isRunning) {
      return true;
    }
    if (marker != null) {
      java.lang.invoke.VarHandle.acquireFence();
      isRunning = MemoryUtil.memGetInt(marker.hostAddress()) == 0;
      return !isRunning;
    }
    if (FENCE) {
      int result = VK10.vkGetFenceStatus(device.handle(), fence.get(0));
      device.checkWait(result, "vkGetFenceStatus");
      isRunning = result != VK10.VK_SUCCESS;
    } else {
      device.checkWait(
          VK12.vkGetSemaphoreCounterValue(device.handle(), semaphore, reached),
          "vkGetSemaphoreCounterValue");
      isRunning = reached.get(0) != signalled.get(0);
    }
    isSignalPending = isRunning;
    return !isRunning;
  }

  /** Blocks until the last submission has ended or the time is up, and says whether it has. */
  public boolean await(long nanos) {
    if (isSignalPending) {
      int result =
          FENCE
              ? VK10.vkWaitForFences(device.handle(), fence, true, nanos)
              : VK12.vkWaitSemaphores(device.handle(), waitInfo, nanos);
      device.checkWait(result, "vkWaitSemaphores");
      isSignalPending = result != VK10.VK_SUCCESS;
      isRunning &= isSignalPending;
    }
    return !isRunning;
  }

  void destroy() {
    VK10.vkDestroyFence(device.handle(), fence.get(0), null);
    VK10.vkDestroySemaphore(device.handle(), semaphore, null);
    VK10.vkDestroyCommandPool(device.handle(), pool, null);
  }
}
