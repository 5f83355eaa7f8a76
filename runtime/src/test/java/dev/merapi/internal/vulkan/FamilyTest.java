package dev.merapi.internal.vulkan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The software drivers have one queue, so the choice among several is tested without them. */
class FamilyTest {
  @Test
  void shortBatchesKeepOffTheQueueOfALongOne() {
    Family family = new Family(0, new Queue[2]);
    int slow = family.take();
    int last = family.take();
    for (int round = 0; round < 5; round++) {
      int next = family.take();
      assertThat(next).isEqualTo(last).isNotEqualTo(slow);
      family.giveUp(last);
    }
    family.giveUp(last);
    family.giveUp(slow);
    assertThat(family.take()).as("the queue of a thread that is alone").isZero();
  }
}
