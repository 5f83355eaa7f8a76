package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.Gpu;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @CsvSource({
    "1, 0, 0",
    "0, 500, 3",
    "9, 17, 17",
    "5, 129, 1",
    "2, 25001, 100",
    "1, 17000, 1024",
    "2, 1500, 1025"
  })
  void topKOfEachRowPrefersTheEarlierOfEquals(int rows, int columns, int k) {
    float[] values = GroupingTest.floats(random, rows * columns);
    float[] top = new float[rows * k + 1];
    int[] indices = new int[rows * k + 1];
    GpuArrays.topK(values, top, indices, rows, columns, k);
    float[] expectedTop = new float[top.length];
    int[] expected = new int[top.length];
    for (int row = 0; row < rows; row++) {
      int start = row * columns;
      int[] order =
          GroupingTest.order(
              columns, Comparator.comparing(i -> values[start + i], Comparator.reverseOrder()));
      for (int rank = 0; rank < k; rank++) {
        expected[row * k + rank] = order[rank];
        expectedTop[row * k + rank] = values[start + order[rank]];
      }
    }
    assertThat(indices).isEqualTo(expected);
    assertThat(top).isEqualTo(expectedTop);
  }

  @Test
  void topKOfASliceOfEqualLongs() {
    long[] values = new long[20_000];
    Arrays.fill(values, Long.MIN_VALUE);
    values[0] = 7;
    values[19_000] = -5;
    try (LongArray all = Gpu.longs(values);
        LongArray top = Gpu.longs(3);
        IntArray indices = Gpu.ints(3)) {
      GpuArrays.topK(all.slice(1, values.length), top, indices, 3);
      assertThat(top.toArray()).containsExactly(-5, Long.MIN_VALUE, Long.MIN_VALUE);
      assertThat(indices.toArray()).containsExactly(18_999, 0, 1);
    }
  }

  @Test
  void selectGivesWhatASortWouldPutThere() {
    float[] floats = GroupingTest.floats(random, 9001);
    long[] longs = random.longs(9001).map(value -> value >> random.nextInt(64)).toArray();
    float[] sortedFloats = floats.clone();
    long[] sortedLongs = longs.clone();
    Arrays.sort(sortedFloats);
    Arrays.sort(sortedLongs);
    for (int rank : new int[] {0, 77, 4500, 8000, 9000}) {
      assertThat((Float) GpuArrays.select(floats, rank)).isEqualTo((Float) sortedFloats[rank]);
      assertThat(GpuArrays.select(longs, rank)).isEqualTo(sortedLongs[rank]);
    }
    assertThat((Float) GpuArrays.quantile(new float[] {0f, 1, -0f, -1}, 0.5))
        .isEqualTo((Float) (-0f));
    assertThat(Gpu.launch(() -> GpuArrays.quantile(longs, 1))).isEqualTo(sortedLongs[9000]);
  }

  @Test
  void refusesWhatDoesNotExist() {
    float[] values = new float[3];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.select(values, 3))
        .withMessage("There is no rank 3 among 3 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.quantile(values, Double.NaN))
        .withMessage("A quantile's fraction is from 0 to 1, not NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.topK(values, new float[4], new int[4], 4))
        .withMessage("Cannot take 4 of 3 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.topK(values, new float[2], new int[1], 2))
        .withMessageStartingWith("indices has 1 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GpuArrays.topK(values, values, new int[3], 2))
        .withMessageContaining("overlaps");
  }
}
