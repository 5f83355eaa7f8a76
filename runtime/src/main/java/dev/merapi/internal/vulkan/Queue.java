package dev.merapi.internal.vulkan;

import java.util.concurrent.locks.ReentrantLock;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkQueue;

/** A Vulkan queue, with the lock that Vulkan leaves to its user. */
final class Queue {
  private final ReentrantLock lock = new ReentrantLock();
  private final VkQueue handle;
  private final int family;

  Queue(VkDevice device, int family, int index) {
    this.family = family;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer queue = stack.mallocPointer(1);
      VK10.vkGetDeviceQueue(device, family, index, queue);
      handle = new VkQueue(queue.get(0), device);
    }
  }

  int family() {
    return family;
  }

  /** Submits the {@code VkSubmitInfo} at an address, and returns Vulkan's result. */
  int submit(long info) {
    lock.lock();
    try {
      return VK10.nvkQueueSubmit(handle, 1, info, VK10.VK_NULL_HANDLE);
    } finally {
      lock.unlock();
    }
  }
}
