package dev.merapi.internal.vulkan;

/**
 * Makes batches that run in the order of their submission, and perhaps beside those of other lanes.
 * It keeps to one queue while any of them is running. One thread uses it at a time.
 */
public final class Lane {
  final Family family;

  private final VulkanDevice device;
  private int queue;
  private int running;

  Lane(VulkanDevice device, Family family) {
    this.device = device;
    this.family = family;
  }

  /**
   * A new batch.
   *
   * @param period 1, or for a rehearsal the number of submissions of which only one is real
   */
  public Batch newBatch(int period) {
    return device.own(new Batch(device, this, period));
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
