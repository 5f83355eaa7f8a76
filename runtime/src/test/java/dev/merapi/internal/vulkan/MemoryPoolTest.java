package dev.merapi.internal.vulkan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.GpuException;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.device.MemoryPool;
import dev.merapi.internal.device.OpenDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryPoolTest {
  @Test
  void rangesNeverOverlapAndAllComeBack() {
    OpenDevice device = Driver.get().adapters().get(0).startOpening().get();
    MemoryPool pool = device.memory().local();
    Random random = new Random(1);
    List<Memory> live = new ArrayList<>();
    for (int step = 0; step < 5000; step++) {
      if (live.isEmpty() || random.nextInt(5) < 3) {
        long bytes = random.nextInt(1 << random.nextInt(18));
        live.add(pool.allocate(bytes));
        assertThat(live.get(live.size() - 1).size()).isGreaterThanOrEqualTo(bytes);
      } else {
        live.remove(random.nextInt(live.size())).free();
      }
    }
    live.sort(Comparator.comparingLong(Memory::deviceAddress));
    for (int i = 1; i < live.size(); i++) {
      Memory before = live.get(i - 1);
      assertThat(live.get(i).deviceAddress())
          .isGreaterThanOrEqualTo(before.deviceAddress() + before.size());
    }
    live.forEach(Memory::free);
    assertThat(pool.used()).isZero();
    pool.trim();
    assertThat(pool.reserved()).isZero();
    pool.allocate((64L << 20) + 1);
    pool.allocate(1000);
    long reserved = pool.reserved();
    pool.allocate(1000);
    assertThat(pool.reserved()).as("beside a huge block's remainder").isEqualTo(reserved);
    assertThat(pool.allocate(pool.largestAllocation() + 1)).isNull();
    device.close(new GpuException("done"));
  }
}
