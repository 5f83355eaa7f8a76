package dev.merapi.internal.vulkan;

import dev.merapi.GpuException;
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

/**
 * An open device, and the owner of everything made on it.
 *
 * <p>A thread uses the device, or touches its mapped memory, only between {@link #enter} and {@link
 * #leave}. A device closes when it is lost or the JVM exits; nobody can enter after that, and it is
 * destroyed once the last user has left.
 */
public final class VulkanDevice {
  /** The bit of {@link #users} that says that the device is closed. */
  private static final int CLOSED = Integer.MIN_VALUE;

  private static final long EXIT_POLL_NANOS = 1_000_000;

  private final AtomicInteger users = new AtomicInteger();
  private final AtomicInteger generation = new AtomicInteger();
  private final List<Batch> batches = new ArrayList<>();
  private final List<Timestamps> timestamps = new ArrayList<>();
  private final Adapter adapter;
  private final VkDevice handle;
  private final Family computeFamily;
  private final Family transferFamily;
  private final MemoryPools memory;
  private final Pipelines pipelines;
  private volatile @Nullable GpuException closedBy;

  VulkanDevice(Adapter adapter) {
    this.adapter = adapter;
    handle = create(adapter);
    computeFamily = Family.of(handle, adapter.computeFamily(), adapter.computeQueues());
    transferFamily =
        adapter.transferFamily() == adapter.computeFamily()
            ? computeFamily
            : Family.of(handle, adapter.transferFamily(), 1);
    try {
      memory = MemoryPools.of(this);
      pipelines = new Pipelines(this);
    } catch (GpuException e) {
      VK10.vkDestroyDevice(handle, null);
      throw e;
    }
  }

  private static VkDevice create(Adapter adapter) {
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

  /** The physical device. */
  public Adapter adapter() {
    return adapter;
  }

  /** The device's memory. */
  public MemoryPools memory() {
    return memory;
  }

  /** The device's pipelines. */
  public Pipelines pipelines() {
    return pipelines;
  }

  /** A lane for any commands. */
  public Lane newComputeLane() {
    return new Lane(this, computeFamily);
  }

  /** A lane for copies alone. */
  public Lane newTransferLane() {
    return new Lane(this, transferFamily);
  }

  synchronized Batch own(Batch batch) {
    batches.add(batch);
    return batch;
  }

  /** Places for timestamps, on a device that has a {@link Adapter#nanosPerTick clock}. */
  public synchronized Timestamps newTimestamps() {
    Timestamps stamps = new Timestamps(this);
    timestamps.add(stamps);
    return stamps;
  }

  /** Keeps the device from being destroyed until {@link #leave}, unless it is closed. */
  public boolean tryEnter() {
    int seen;
    do {
      seen = users.get();
    } while (seen >= 0 && !users.compareAndSet(seen, seen + 1));
    return seen >= 0;
  }

  /** As {@link #tryEnter}, but throws the reason if the device is closed. */
  public void enter() {
    if (!tryEnter()) {
      checkOpen();
    }
  }

  /** Ends a use that {@link #enter} began, on any thread. */
  public void leave() {
    if (users.decrementAndGet() == CLOSED) {
      Driver.get().dispose(this);
    }
  }

  /** Whether the device is lost, or the JVM is exiting. */
  public boolean isClosed() {
    return closedBy != null;
  }

  /** Throws the reason if the device is closed. */
  public void checkOpen() {
    GpuException reason = closedBy;
    if (reason != null) {
      throw new GpuException(String.valueOf(reason.getMessage()), reason);
    }
  }

  /** Gives the device up for good. Its users notice when they next look. */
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
    for (Batch batch : batches) {
      batch.destroy();
    }
    for (Timestamps stamps : timestamps) {
      stamps.destroy();
    }
    pipelines.destroyAll();
    memory.destroy();
    VK10.vkDestroyDevice(handle, null);
  }
}
