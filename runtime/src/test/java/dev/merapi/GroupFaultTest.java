package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Faults in kernels whose groups wait at barriers. */
class GroupFaultTest {
  @Kernel(localSize = 64)
  static void rounds(Grid g, int[] counts, int[] indices, int[] out) {
    int[] shared = g.sharedInts(64);
    int sum = out[indices[g.x()]];
    // A faulted invocation never learns this count.
    for (int round = counts[g.groupX()]; round > 0; round--) {
      shared[g.localX()] = sum / (round + indices[g.x()] - 99);
      g.barrier();
      sum += shared[63 - g.localX()] + round;
      g.barrier();
    }
    counts[2 + g.x()] = sum;
  }

  private static Call<Void> withIndex(int oddIndex) {
    int[] counts = new int[130];
    counts[0] = 3;
    counts[1] = 5;
    int[] indices = new int[128];
    indices[77] = oddIndex;
    return Call.of(
        GroupFaultTest::rounds, Grid.of(128), counts, indices, new Random(1).ints(100).toArray());
  }

  @Test
  void aFaultBeforeOrBetweenBarriersThrowsWithoutHanging() {
    assertThat(Oracle.checkThrows(withIndex(100)))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThat(Oracle.checkThrows(withIndex(97))).isInstanceOf(ArithmeticException.class);
    Oracle.check(withIndex(1));
  }

  /** Takes all that the minimal target has. */
  @Kernel(localSize = 32)
  static void full(Grid g, int[] indices, float[] out) {
    float[] shared = g.sharedFloats(4096);
    shared[indices[g.x()]] = g.x() + 0.5f;
    g.barrier();
    out[g.x()] = shared[31 - g.localX()];
  }

  @Test
  void aCheckedKernelMayUseAllSharedMemory() {
    int[] indices = new int[32];
    Arrays.setAll(indices, i -> i);
    Call<Void> call = Call.of(GroupFaultTest::full, Grid.of(32), indices, new float[32]);
    Oracle.check(call);
    indices[9] = 4096;
    Oracle.checkThrows(call);
  }
}
