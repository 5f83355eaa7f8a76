package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.kernel.Scratch;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory is pooled, and no launch may find in it what the last one left. */
class IsolationTest {
  private static final int SECRET = 0x5ec2e7;
  private static final int GROUP = 64;

  /** Returns the bits that new arrays held, and leaves a value in them and in half the output. */
  static int swapNewArrays(int[] out, int value) {
    int[] temporary = new int[out.length];
    int[] scratch = Scratch.ints(out.length);
    @Reduce int found = 0;
    for (@Parallel int i = 0; i < out.length; i++) {
      int[] local = new int[8];
      found |= temporary[i] | scratch[i] | local[i & 7];
      temporary[i] = value;
      scratch[i] = value;
      local[(i + out[i]) & 7] = value;
      found |= local[(i + out[i] + 1) & 7];
    }
    for (@Parallel int i = 0; i < out.length; i += 2) {
      out[i] = temporary[i] & scratch[i];
    }
    return found;
  }

  @Kernel(localSize = GROUP)
  static void swapSharedArray(Grid g, int[] out, int value) {
    int[] shared = g.sharedInts(GROUP);
    out[g.x()] = shared[GROUP - 1 - g.localX()];
    g.barrier();
    shared[g.localX()] = value;
    g.barrier();
    out[g.x()] |= shared[0] ^ value;
  }

  /** The lengths fall in different pools. */
  @ParameterizedTest
  @ValueSource(ints = {GROUP, 2000 * GROUP})
  void newArraysAreZeroAfterOthersWereFull(int length) {
    int[] secrets = new int[length];
    Arrays.fill(secrets, SECRET);
    for (int round = 0; round < 2; round++) {
      Gpu.launch(IsolationTest::swapNewArrays, secrets, SECRET);
      int[] out = new int[length];
      assertThat(Gpu.launch(IsolationTest::swapNewArrays, out, 0)).isZero();
      Gpu.ints(secrets).close();
      try (IntArray fresh = Gpu.ints(length)) {
        assertThat(fresh.toArray()).isEqualTo(new int[length]).isEqualTo(out);
      }
      Gpu.launch(IsolationTest::swapSharedArray, Grid.of(length), out, SECRET);
      assertThat(out).isEqualTo(new int[length]);
    }
  }
}
