package dev.merapi.internal.vulkan;

import org.lwjgl.vulkan.VkDevice;

/**
 * The queues that a device has opened of one family, and who is using each.
 *
 * <p>A queue runs its batches in order, so a short one should not follow a stranger's long one.
 * Nobody knows in advance which are long, but a queue that is held up by one stops changing hands.
 */
final class Family {
  private final Queue[] queues;
  private final int[] holders;

  /** When each queue was last taken while idle, or given up, by a count of such events. */
  private final long[] lastProgress;

  private final int index;
  private long events;

  Family(int index, Queue[] queues) {
    this.index = index;
    this.queues = queues;
    holders = new int[queues.length];
    lastProgress = new long[queues.length];
  }

  /** The first queues of a family, which the device was created with. */
  static Family of(VkDevice device, int index, int count) {
    Queue[] queues = new Queue[count];
    for (int number = 0; number < count; number++) {
      queues[number] = new Queue(device, index, number);
    }
    return new Family(index, queues);
  }

  int index() {
    return index;
  }

  Queue queue(int number) {
    return queues[number];
  }

  /** Returns the number of the first idle queue, or else of the one that moved last. */
  synchronized int take() {
    int best = 0;
    for (int number = 0; number < queues.length; number++) {
      if (holders[number] == 0) {
        lastProgress[number] = ++events;
        best = number;
        break;
      }
      best = lastProgress[number] > lastProgress[best] ? number : best;
    }
    holders[best]++;
    return best;
  }

  synchronized void giveUp(int number) {
    holders[number]--;
    lastProgress[number] = ++events;
  }
}
