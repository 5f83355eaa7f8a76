package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.internal.launch.VulkanBackend;
import dev.merapi.internal.verify.Verifier;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import org.junit.jupiter.api.Test;

/** What {@code merapi.verify} finds, and what it lets pass. */
class VerifyTest {
  private static Object verify(Call<?> call) {
    return Verifier.run(call.invocation(), new VulkanBackend(Gpu.devices().get(0).engine()));
  }

  @Test
  void aSoundLaunchHappensOnce() {
    float[] x = {1, 2};
    try (FloatArray y = Gpu.floats(new float[] {10, 20})) {
      verify(Call.of(() -> LaunchTest.saxpy(2, x, y.asArray())));
      verify(Call.of(LaunchTest::saxpy, 2f, x, x));
      assertThat(y.toArray()).containsExactly(12, 24);
      assertThat(x).containsExactly(3, 6);
    }
  }

  @Kernel
  static void scatter(int[] places, int[] out) {
    for (@Parallel int i = 0; i < places.length; i++) {
      out[places[i]] = i;
    }
  }

  @Test
  void twoIterationsThatTouchOneElementAreNamed() {
    int[] out = new int[4];
    assertThatThrownBy(() -> verify(Call.of(VerifyTest::scatter, new int[] {0, 2, 1, 2}, out)))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll(
            "element 2", "iteration (1) writes", "iteration (3) writes", "VerifyTest.java:");
    assertThat(out).containsOnly(0);
  }

  @Test
  void aReadIsComparedWithLaterWritesOfOtherRows() {
    int[] places = {3, 1, 2, 3};
    int[] a = new int[4];
    assertThatThrownBy(
            () -> verify(Call.forEach(2, 2, (x, y) -> a[2 * y + x] = a[places[2 * y + x]])))
        .hasMessageContainingAll("element 3", "iteration (0, 0) reads", "iteration (1, 1) writes");
  }

  @Kernel
  static float histogram(int[] keys, @Reduce int[] bins) {
    @Reduce float total = 0;
    for (@Parallel int i = 0; i < keys.length; i++) {
      bins[keys[i]]++;
      total += 1f / (i + 1);
    }
    return total;
  }

  @Test
  void reductionsAreNoRacesAndMayRoundOtherwise() {
    int[] bins = new int[1];
    assertThat((float) verify(Call.of(VerifyTest::histogram, new int[1000], bins)))
        .isBetween(7.48f, 7.49f);
    assertThat(bins).containsExactly(1000);
  }

  @Test
  void aFaultOnBothIsTheKernelsOwn() {
    assertThatThrownBy(() -> verify(Call.of(VerifyTest::scatter, new int[] {9}, new int[1])))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
