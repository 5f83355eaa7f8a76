package dev.merapi.internal.vulkan;

import dev.merapi.GpuException;
import dev.merapi.internal.device.MemoryPools;
import dev.merapi.internal.device.OpenDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;

/** A Vulkan logical device, which counts its users so that it is never destroyed under one. */
public final class VulkanDevice implements OpenDevice {
  /** The bit of {@link #users} that says that the device is closed. */
  private static final int CLOSED = Integer.MIN_VALUE;

  private static final long EXIT_POLL_NANOS = 1_000_000;

  private final AtomicInteger users = new AtomicInteger();
  private final AtomicInteger generation = new AtomicInteger();
  private final List<VulkanBatch> batches = new ArrayList<>();
  private final List<VulkanTimestamps> timestamps = new ArrayList<>();
  private final VulkanAdapter adapter;
  private final VkDevice handle;
  private final Family computeFamily;
  private final Family transferFamily;
  private final MemoryPools memory;
  private final VulkanPipelines pipelines;
  private volatile @Nullable GpuException closedBy;

  VulkanDevice(VulkanAdapter adapter) {
    this.adapter = adapter;
    handle = create(adapter);
    computeFamily = Family.of(handle, adapter.computeFamily(), adapter.computeQueues());
    transferFamily =
        adapter.transferFamily() == adapter.computeFamily()
            ? computeFamily
            : Family.of(handle, adapter.transferFamily(), 1);
    try {
      memory = VulkanMemory.pools(this);
      pipelines = new VulkanPipelines(this);
    } catch (GpuException e) {
      VK10.vkDestroyDevice(handle, null);
      throw e;
    }
  }

  private static VkDevice create(VulkanAdapter adapter) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      int count = adapter.computeFamily() == adapter.transferFamily() ? 1 : 2;
      VkDeviceQueueCreateInfo.Buffer queues = VkDeviceQueueCreateInfo.calloc(count, stack);
      for (int i = 0; i < count; i++) {
        float[] priorities = new float[i == 0 ? adapter.computeQueues() : 1];
        Arrays.fill(priorities, 1);
        queues
            .get(i)
            .sType$Default()
            .queueFamilyIndex(i == 0 ? adapter.computeFamily() : adapter.transferFamily())
            .pQueuePriorities(stack.floats(priorities));
      }
      VkDeviceCreateInfo info =
          VkDeviceCreateInfo.calloc(stack).sType$Default().pQueueCreateInfos(queues);
      adapter.enableFeatures(info, stack);
      PointerBuffer created = stack.mallocPointer(1);
      Results.check(VK10.vkCreateDevice(adapter.handle(), info, null, created), "vkCreateDevice");
      return new VkDevice(created.get(0), adapter.handle(), info, adapter.version());
    }
  }

  @Override
  public VulkanAdapter adapter() {
    return adapter;
  }

  @Override
  public MemoryPools memory() {
    return memory;
  }

  @Override
  public VulkanPipelines pipelines() {
    return pipelines;
  }

  @Override
  public VulkanLane newComputeLane() {
    return new VulkanLane(this, computeFamily);
  }

  @Override
  public VulkanLane newTransferLane() {
    return new VulkanLane(this, transferFamily);
  }

  synchronized VulkanBatch own(VulkanBatch batch) {
    batches.add(batch);
    return batch;
  }

  @Override
  public synchronized VulkanTimestamps newTimestamps() {
    VulkanTimestamps stamps = new VulkanTimestamps(this);
    timestamps.add(stamps);
    return stamps;
  }

  @Override
  public boolean tryEnter() {
    int seen;
    do {
      seen = users.get();
    } while (seen >= 0 && !users.compareAndSet(seen, seen + 1));
    return seen >= 0;
  }

  @Override
  public void enter() {
    if (!tryEnter()) {
      checkOpen();
    }
  }

  @Override
  public void leave() {
    if (users.decrementAndGet() == CLOSED) {
      Driver.get().dispose(this);
    }
  }

  @Override
  public boolean isClosed() {
    return closedBy != null;
  }

  @Override
  public void checkOpen() {
    GpuException reason = closedBy;
    if (reason != null) {
      throw new GpuException(String.valueOf(reason.getMessage()), reason);
    }
  }

  @Override
  public synchronized void close(GpuException reason) {
    if (closedBy == null) {
      closedBy = reason;
      if (users.addAndGet(CLOSED) == CLOSED) {
        Driver.get().dispose(this);
      }
    }
  }

  /** Throws if a result is an error, and closes the device if it is lost. */
  void check(int result, String call) {
    if (result == VK10.VK_ERROR_DEVICE_LOST) {
      checkWait(result, call);
    }
    Results.check(result, call);
  }

  /** Closes the device on any error: work that cannot be waited for may still use its memory. */
  void checkWait(int result, String call) {
    if (result < 0) {
      close(
          new GpuException(
              adapter.name()
                  + " was lost, and its device arrays with it ("
                  + call
                  + " returned "
                  + result
                  + "). The next launch opens it again"));
      checkOpen();
    }
  }

  VkDevice handle() {
    return handle;
  }

  Family computeFamily() {
    return computeFamily;
  }

  Family transferFamily() {
    return transferFamily;
  }

  /** Changes whenever an object is destroyed that a recorded command buffer may name. */
  int generation() {
    return generation.get();
  }

  void invalidateRecordings() {
    generation.incrementAndGet();
  }

  /** Waits until a closed device has no users, and says whether that happened by the deadline. */
  boolean awaitUnused(long deadline) {
    while (users.get() != CLOSED && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(EXIT_POLL_NANOS);
    }
    return users.get() == CLOSED;
  }

  synchronized void destroy() {
    VK10.vkDeviceWaitIdle(handle);
    for (VulkanBatch batch : batches) {
      batch.destroy();
    }
    for (VulkanTimestamps stamps : timestamps) {
      stamps.destroy();
    }
    pipelines.destroyAll();
    memory.destroy();
    VK10.vkDestroyDevice(handle, null);
  }
}
