package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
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

  static void sumAndParity(int[] keys, @Reduce int[] sum, @Reduce int[] parity) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      sum[keys[i]] += 2;
      parity[keys[i]] ^= i;
    }
  }

  static void sumAndParityOfRows(int[] keys, @Reduce int[][] sums, @Reduce int[] parity) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      sums[i & 1][keys[i]] += 2;
      parity[keys[i]] ^= i;
    }
  }

  static void sumAndParityByRow(int n, @Reduce int[][] totals) {
    for (@Parallel int i = 0; i < n; i++) {
      if (i % 3 == 0) totals[0][0] += 2;
      else totals[1][0] ^= i;
    }
  }

  static void sumOfRows(int[] keys, int[][] weights, @Reduce int[] sum) {
    for (@Parallel int i = 0; i < keys.length; i++) sum[keys[i]] += weights[i & 1][0];
  }

  static void sumOfEither(int[] keys, int[] even, int[] odd, @Reduce int[] sum) {
    for (@Parallel int i = 0; i < keys.length; i++) sum[keys[i]] += (i % 2 == 0 ? even : odd)[0];
  }

  static void twoSums(int[] keys, @Reduce int[] first, @Reduce int[] second) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      first[keys[i]] += 2;
      second[keys[i]] -= i;
    }
  }

  @Test
  void aReducedArrayHasNoOtherNameUnlessTheOperatorIsTheSame() {
    int[] keys = new int[1001];
    int[] one = {1};
    int[] other = {2};
    int[][] holdingOne = {other, one};
    for (Call<?> call :
        List.<Call<?>>of(
            Call.of(AliasingTest::sumAndParity, keys, one, one),
            Call.of(AliasingTest::sumAndParityOfRows, keys, holdingOne, one),
            Call.of(AliasingTest::sumAndParityByRow, 1001, new int[][] {one, one}),
            Call.of(AliasingTest::sumOfRows, keys, holdingOne, one),
            Call.of(AliasingTest::sumOfEither, keys, other, one, one))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Gpu.device().run(call))
          .withMessageContaining("overlap");
    }
    Oracle.check(Call.of(AliasingTest::sumAndParity, keys, one, other));
    Oracle.check(Call.of(AliasingTest::sumAndParityByRow, 1001, holdingOne));
    Oracle.check(Call.of(AliasingTest::twoSums, keys, one, one));
  }
}
