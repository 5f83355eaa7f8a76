package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Lane;

/** A lane that keeps to one queue of its family while any of its batches is running. */
final class VulkanLane implements Lane {
  final Family family;

  private final VulkanDevice device;
  private int queue;
  private int running;

  VulkanLane(VulkanDevice device, Family family) {
    this.device = device;
    this.family = family;
  }

  @Override
  public VulkanBatch newBatch(int period) {
    return device.own(new VulkanBatch(device, this, period));
  }

  /** As {@link Queue#submit}. If it succeeds, {@link #ended} must follow. */
  int submit(int count, long info) {
    if (running++ == 0) {
      queue = family.take();
    }
    int result = family.queue(queue).submit(count, info);
    if (result < 0) {
      ended();
    }
    return result;
  }

  void ended() {
    if (--running == 0) {
      family.giveUp(queue);
    }
  }
}
