package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two names for one array stay one array. */
class AliasingTest {
  @Kernel
  static void interleave(int[] a, int[] b) {
    for (@Parallel int i = 0; i < a.length; i++) {
      a[i] = 1;
      b[i] = 2;
      a[i] += b[i];
    }
  }

  @Test
  void aStoreShowsThroughTheOtherName() {
    int[] a = new int[300];
    for (int[] b : List.of(a, new int[300], a)) {
      Gpu.launch(AliasingTest::interleave, a, b);
      assertThat(a).containsOnly(a == b ? 4 : 3);
    }
  }

  @Test
  void anInputMayBeTheOutput() {
    float[] x = {1, 2};
    Gpu.launch(LaunchTest::saxpy, 2f, x, x);
    assertThat(x).containsExactly(3, 6);
  }

  @Kernel
  static void writeThenRead(int[][] m, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      m[0][i] = 3;
      out[i] = m[1][i];
    }
  }

  @Test
  void rowsMayBeOneArray() {
    int[] row = new int[1];
    int[] out = new int[1];
    Gpu.launch(AliasingTest::writeThenRead, new int[][] {row, row}, out);
    assertThat(out).containsExactly(3).isEqualTo(row);
  }

  @Test
  void aSliceSharesElementsAndKeepsItsOwnBounds() {
    try (IntArray whole = Gpu.ints(8)) {
      IntArray slice = whole.slice(2, 6);
      Gpu.forEach(1, i -> slice.set(i, 7));
      assertThat(whole.get(2)).isEqualTo(7);
      assertThatThrownBy(() -> Gpu.forEach(5, i -> slice.set(i, 1)))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class)
          .hasMessage("Index 4 out of bounds for length 4");
      assertThat(whole.get(6)).isZero();
    }
  }

  @Kernel
  static void shift(int[] from, int[] to) {
    for (@Parallel int i = 1; i < to.length; i++) {
      to[i] = from[i - 1];
    }
  }

  @Test
  void anOverlapThatCouplesIterationsIsRefused() {
    int[] a = {1, 2, 3};
    assertThatThrownBy(() -> Gpu.launch(AliasingTest::shift, a, a))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(a).containsExactly(1, 2, 3);
  }
}
