package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FusionTest {
  private static int[] ints(int length) {
    return new Random(length).ints(length, -50, 50).toArray();
  }

  static long chain(int[] x, int[] y, int[] z) {
    int[] doubled = new int[x.length];
    for (@Parallel int i = 0; i < x.length; i++) {
      doubled[i] = 2 * x[i];
    }
    byte[] narrowed = new byte[x.length];
    for (@Parallel int i = 0; i < y.length; i++) {
      narrowed[i] = (byte) (doubled[i] * y[i]);
      z[i] += doubled[i];
    }
    @Reduce long sum = 5;
    for (@Parallel int i = 0; i < z.length; i++) {
      sum += narrowed[i] * z[i];
    }
    return sum;
  }

  @Test
  void aChainGivesTheSameFusedOrNot() {
    int[] x = ints(1000);
    Oracle.check(Call.of(FusionTest::chain, x, ints(1000), new int[1000]));
    Oracle.check(Call.of(FusionTest::chain, x, ints(999), new int[1000]));
    Oracle.check(Call.of(FusionTest::chain, x, x, x));
  }

  static void copyTwice(IntArray x, IntArray y, IntArray z) {
    for (@Parallel int i = 0; i < y.length(); i++) {
      y.set(i, x.get(i));
    }
    for (@Parallel int i = 0; i < z.length(); i++) {
      z.set(i, y.get(i));
    }
  }

  @Test
  void aFaultStopsTheLoopsAfterIt() {
    try (IntArray x = Gpu.ints(ints(999));
        IntArray y = Gpu.ints(1000);
        IntArray z = Gpu.ints(1000)) {
      assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
          .isThrownBy(() -> Gpu.launch(FusionTest::copyTwice, x, y, z));
      assertThat(z.toArray()).containsOnly(0);
    }
  }

  @Test
  void overlappingSlicesKeepTheLoopsApart() {
    int[] values = ints(1001);
    try (IntArray data = Gpu.ints(values);
        IntArray y = Gpu.ints(1000)) {
      Gpu.launch(FusionTest::copyTwice, data.slice(0, 1000), y, data.slice(1, 1001));
      assertThat(data.slice(1, 1001).toArray()).isEqualTo(Arrays.copyOf(values, 1000));
    }
  }

  static void drain(int[] signal, int[] frames, int count, int size, int hop, int stride) {
    for (@Parallel int f = 0; f < count; f++) {
      for (@Parallel int k = 0; k < size; k++) frames[f * size + k] = signal[f * hop + k * stride];
    }
    for (@Parallel int f = 0; f < count; f++) {
      for (@Parallel int k = 0; k < size; k++) signal[f * hop + k * stride] = 0;
    }
  }

  @Test
  void elementsThatIterationsShareAreAllReadBeforeTheyAreCleared() {
    int[][] layouts = {{100, 1}, {99, 1}, {50, 1}, {0, 1}, {1, 30}, {1, 29}, {1, 0}, {4, 6}};
    for (int[] layout : layouts) {
      Oracle.check(
          Call.of(FusionTest::drain, ints(4000), new int[3000], 30, 100, layout[0], layout[1]));
    }
  }

  static void drainRows(int[][][] cube, int[] out, int side) {
    for (@Parallel int z = 0; z < side; z++) {
      for (@Parallel int y = 0; y < side; y++) out[z * side + y] = cube[z][y][0];
    }
    for (@Parallel int z = 0; z < side; z++) {
      for (@Parallel int y = 0; y < side; y++) cube[z][y][0] = 0;
    }
  }

  @Test
  void soAreThoseOfRowsThatAreOneArray() {
    int[][][] cube = new int[40][40][];
    int[] shared = {7};
    for (int[][] plane : cube) {
      Arrays.setAll(plane, y -> y == 3 ? shared : new int[] {y});
    }
    Oracle.check(Call.of(FusionTest::drainRows, cube, new int[1600], 40));
  }
}
