package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Kernels on plain arrays of 6 MB, on a device with 2 MiB of memory. */
class StreamingTest {
  private static final SeparateDevice SMALL = SeparateDevice.with("merapi.memory", "2m");
  private static final int WIDTH = 1001;
  private static final int HEIGHT = 1499;

  private final int[] values = new SplittableRandom(1).ints(WIDTH * HEIGHT).toArray();

  @AfterAll
  static void close() {
    SMALL.close();
  }

  static long updateAndSum(int[] values) {
    @Reduce long sum = 7;
    for (@Parallel int i = 1; i < values.length; i++) {
      values[i] ^= i;
      sum += values[i];
    }
    return sum;
  }

  @Test
  void aReductionIsStreamed() {
    SMALL.check(Call.of(StreamingTest::updateAndSum, values));
  }

  static int steepest(int[] image, int width, int height) {
    @Reduce int most = 0;
    for (@Parallel int y = 1; y < height; y++) {
      for (@Parallel int x = 0; x < width; x++) {
        most = Math.max(most, image[y * width + x] - image[(y - 1) * width + x]);
      }
    }
    return most;
  }

  @Test
  void soIsOneOverRowsThatOverlap() {
    SMALL.check(Call.of(StreamingTest::steepest, values, WIDTH, HEIGHT));
  }

  static void thinProduct(int[] a, int[] b, int[] c, int rows, int depth) {
    for (@Parallel int i = 0; i < rows; i++) {
      for (@Parallel int j = 0; j < 2; j++) {
        int sum = 0;
        for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * 2 + j];
        c[i * 2 + j] = sum;
      }
    }
  }

  @Test
  void soIsALoopThatIsCutIntoParts() {
    int[] b = new SplittableRandom(2).ints(2 * 4000).toArray();
    SMALL.check(Call.of(StreamingTest::thinProduct, values, b, new int[2 * 250], 250, 4000));
  }

  static void histogram(int[] values, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < values.length; i++) {
      bins[values[i] & 63]++;
    }
  }

  @Test
  void soIsAHistogram() {
    SMALL.check(Call.of(StreamingTest::histogram, values, new int[64]));
  }

  static float inexactSum(int[] values) {
    @Reduce float sum = 0;
    for (@Parallel int i = 0; i < values.length; i++) {
      sum += (float) values[i];
    }
    return sum;
  }

  @Test
  void streamingKeepsTheBitsOfAFloatSum() {
    assertThat(SMALL.device().run(Call.of(StreamingTest::inexactSum, values)))
        .isEqualTo(Gpu.launch(StreamingTest::inexactSum, values));
  }

  @Test
  void scatteredReadsAreRefusedWithTheSizes() {
    int[] table = new int[3 << 20];
    int[] out = new int[10];
    Call<?> gather = Call.forEach(out.length, i -> out[i] = table[out[i]]);
    assertThatThrownBy(() -> SMALL.device().run(gather))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll("12 MiB", "2 MiB");
  }
}
