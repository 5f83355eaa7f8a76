package dev.merapi.internal.vulkan;

import java.util.concurrent.locks.ReentrantLock;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkQueue;

/** A Vulkan queue, with the lock that Vulkan leaves to its user. */
final class Queue {
  private static final int MOST_SPINS = 500;

  private final ReentrantLock lock = new ReentrantLock();
  private final VkQueue handle;

  Queue(VkDevice device, int family, int number) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer queue = stack.mallocPointer(1);
      VK10.vkGetDeviceQueue(device, family, number, queue);
      handle = new VkQueue(queue.get(0), device);
    }
  }

  /** Submits {@code count} of the {@code VkSubmitInfo} at an address, and returns the result. */
  int submit(int count, long info) {
    // Submitting takes a few microseconds, and being woken takes tens.
    int spins = 0;
    while (!lock.tryLock()) {
      if (++spins == MOST_SPINS) {
        lock.lock();
        break;
      }
      Thread.onSpinWait();
    }
    try {
      return VK10.nvkQueueSubmit(handle, count, info, VK10.VK_NULL_HANDLE);
    } finally {
      lock.unlock();
    }
  }
}
