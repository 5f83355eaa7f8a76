package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SparseProductTest {
  /** Small whole numbers, so that sums are exact in any order. */
  @Test
  void takesEmptyShortAndLongRows() {
    Random random = new Random(5);
    int[] starts = new int[301];
    for (int row = 0; row < 300; row++) {
      starts[row + 1] = starts[row] + (row == 7 ? 5000 : random.nextInt(9));
    }
    float[] x = {3, -1, 2, 0, 5};
    int[] columns = random.ints(starts[300], 0, x.length).toArray();
    float[] values = new float[columns.length];
    float[] expected = new float[300];
    for (int row = 0; row < 300; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        values[entry] = random.nextInt(9) - 4;
        expected[row] += values[entry] * x[columns[entry]];
      }
    }
    float[] y = new float[300];
    Arrays.fill(y, 9);
    Matrices.multiplySparse(starts, columns, values, x, y);
    assertThat(y).containsExactly(expected);
  }

  private static void multiply(int[] starts, int... columns) {
    Matrices.multiplySparse(starts, columns, new float[2], new float[3], new float[2]);
  }

  @Test
  void refusesABrokenMatrix() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> multiply(new int[] {0, 2, 1}, 0, 1))
        .withMessage("Row 1 cannot run from 2 to 1 among 2 entries");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> multiply(new int[] {0, 2}, 0, 1))
        .withMessage("rowStarts has 2 elements, and needs one more than y's 2");
    assertThatThrownBy(() -> multiply(new int[] {0, 1, 2}, 0, 3))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
