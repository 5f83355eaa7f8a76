package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.IntArray;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Launches from several threads at once. */
class ThreadsTest {
  @Test
  void aParallelStreamSharesOneDeviceArray() {
    try (IntArray shared = Gpu.ints(IntStream.range(0, 100).toArray())) {
      int[] sums =
          IntStream.range(0, 32)
              .parallel()
              .map(k -> Gpu.reduceInts(100, 0, i -> k * shared.get(i), Integer::sum))
              .toArray();
      assertThat(sums).isEqualTo(IntStream.range(0, 32).map(k -> 4950 * k).toArray());
    }
  }

  @Test
  void aFaultStaysInItsThread() {
    CompletableFuture<Void> faulting =
        CompletableFuture.runAsync(
            () -> {
              for (int round = 0; round < 30; round++) {
                assertThatThrownBy(
                        () -> Gpu.launch(LaunchTest::saxpy, 1f, new float[1], new float[2]))
                    .isInstanceOf(ArrayIndexOutOfBoundsException.class);
              }
            });
    float[] y = new float[2];
    for (int round = 0; round < 30; round++) {
      Gpu.launch(LaunchTest::saxpy, 1f, new float[] {1, 2}, y);
    }
    faulting.join();
    assertThat(y).containsExactly(30, 60);
  }

  @Test
  void aFailedCallDoesNotFailOneThatOnlySharesItsInput() {
    float[] x = {1};
    float[] y = {1};
    CompletableFuture<Void> failed =
        Gpu.device().submit(Call.of(LaunchTest::saxpy, 1f, x, new float[2]));
    Gpu.device().submit(Call.of(LaunchTest::saxpy, 1f, x, y)).join();
    assertThat(y).containsExactly(2);
    assertThatThrownBy(failed::join).hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
