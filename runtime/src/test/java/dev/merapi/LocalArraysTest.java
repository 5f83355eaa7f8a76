package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Arrays that an iteration makes, whose lengths follow the launch or which have several dimensions.
 */
class LocalArraysTest {
  private final int[] x = new Random(1).ints(100, 0, 50).toArray();
  private final int[] y = new int[100];

  static void medians(int[] x, int[] y, int radius) {
    for (@Parallel int i = radius; i < x.length - radius; i++) {
      int[] window = new int[2 * radius + 1];
      System.arraycopy(x, i - radius, window, 0, window.length);
      Arrays.sort(window);
      y[i] = window[radius];
    }
  }

  @Test
  void aLengthMayFollowTheArguments() {
    for (int radius : new int[] {1, 20, 0}) {
      Oracle.check(Call.of(LocalArraysTest::medians, x, y, radius));
    }
  }

  @Kernel(localSize = 4)
  static void counts(Grid grid, int[] x, int[] y, int[] range) {
    int[] counts = new int[range.length + 1];
    for (int value : x) {
      counts[value % counts.length]++;
    }
    y[grid.x()] = counts[grid.x()];
  }

  @Test
  void soMayOneInAGridKernel() {
    Oracle.check(Call.of(LocalArraysTest::counts, Grid.of(7), x, y, new int[6]));
  }

  static void editDistances(char[][] words, char[] query, int[] distances) {
    for (@Parallel int w = 0; w < words.length; w++) {
      char[] word = words[w];
      int[][] d = new int[word.length + 1][query.length + 1];
      for (int i = 0; i < d.length; i++) {
        for (int j = 0; j < d[i].length; j++) {
          d[i][j] =
              i == 0 || j == 0
                  ? i + j
                  : Math.min(
                      Math.min(d[i - 1][j], d[i][j - 1]) + 1,
                      d[i - 1][j - 1] + (word[i - 1] == query[j - 1] ? 0 : 1));
        }
      }
      distances[w] = d[word.length][query.length];
    }
  }

  @Test
  void aTableMayFollowTheLengthsOfRows() {
    char[][] words = {"kitten".toCharArray(), {}, "sitting room".toCharArray()};
    Oracle.check(Call.of(LocalArraysTest::editDistances, words, "mitten".toCharArray(), y));
    assertThat(y).startsWith(1, 6, 8);
  }

  private static int exchangeRows(int rows, int pick) {
    int[][] table = new int[rows][9];
    table[1][8] = 5;
    for (int row = 0; row < 5; row++) {
      int[] other = table[pick % rows];
      table[pick % rows] = table[row];
      table[row] = other;
      other[row]++;
    }
    table[2] = table[0];
    table[2][pick % 10]++;
    return Arrays.hashCode(table[0]) + Arrays.hashCode(table[1]);
  }

  private static int ownRows(int pick) {
    int[][] triangle = new int[4][];
    int[][] square = new int[3][13];
    for (int row = 0; row < triangle.length; row++) {
      triangle[row] = new int[row + 7];
    }
    square[pick % 3] = triangle[3];
    square[1][9] = pick;
    return triangle[pick % 4].length + triangle[3][9];
  }

  @Test
  void rowsMayBeExchangedSharedAndReplaced() {
    int rows = x.length / 20;
    Oracle.check(Call.forEach(9, i -> y[i] = exchangeRows(rows, i)));
    Oracle.checkThrows(Call.forEach(10, i -> y[i] = exchangeRows(rows, i)));
    Oracle.check(Call.forEach(12, i -> y[i] = ownRows(i)));
  }

  private static int[] layer(int[] input, int[] weights) {
    int[] output = new int[weights.length];
    for (int j = 0; j < output.length; j++) {
      for (int value : input) {
        output[j] += value * weights[j] + j;
      }
    }
    return output;
  }

  static void forward(int[][] layers, int[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      int[] values = {i};
      for (int round = 0; round < i % 3; round++) {
        for (int[] weights : layers) {
          values = weights.length == i ? values : layer(layer(values, weights), values);
          values = layer(values, weights);
        }
      }
      y[i] = Arrays.hashCode(values);
    }
  }

  @Test
  void aLoopMayKeepTheArrayThatItMade() {
    int[][] layers = {Arrays.copyOf(x, 9), Arrays.copyOf(x, 20), {3}};
    Oracle.check(Call.of(LocalArraysTest::forward, layers, new int[12]));
    assertThatExceptionOfType(GpuException.class)
        .isThrownBy(
            () -> Gpu.launch(LocalArraysTest::forward, new int[][] {new int[300]}, new int[2]))
        .withMessageContaining("256");
  }

  static long sparse(int[] x, int count, int length) {
    @Reduce long sum = 1;
    @Reduce long best = 0;
    @Reduce int bestAt = -1;
    for (@Parallel int i = 0; i < count; i++) {
      for (@Parallel int j = 0; j < i % 3; j++) {
        // The second needs so much room that a few iterations make a batch.
        byte[] even = new byte[3000];
        long[] odd = new long[x[i] > 99 ? length : 40];
        even[x[i]] += (byte) (i + 120);
        odd[x[j] % 40] += j + 1;
        long value = even[x[i + j]] + odd[x[0] % 40];
        sum += value;
        if (value > best) {
          best = value;
          bestAt = i;
        }
      }
    }
    return sum * 1000 + bestAt + best;
  }

  @Test
  void largeArraysMoveToDeviceMemory() {
    Oracle.check(Call.of(LocalArraysTest::sparse, x, 40, 1 << 19));
    Oracle.check(Call.of(LocalArraysTest::counts, Grid.of(7), x, y, new int[5000]));
    Oracle.check(
        Call.of(
            LocalArraysTest::editDistances, new char[][] {new char[60], {'a'}}, new char[50], y));
    int rows = x.length * 3;
    Oracle.check(Call.forEach(3, i -> y[i] = exchangeRows(rows, i)));
  }

  private static int last(int length, int index) {
    int[] marks = new int[length];
    marks[index] = 1;
    return marks[length - 1];
  }

  @Test
  void aLengthNeedsABoundWithinTheLimit() {
    Oracle.check(Call.forEach(100, i -> y[i] = last((x[i] & 15) + 2, x[i] & 1)));
    assertThat(Oracle.refusal(Call.forEach(100, i -> y[i] = last(x[i], i))))
        .contains(Diagnostic.ARRAY_SIZE.code(), "bound");
    assertThat(Oracle.refusal(Call.forEach(100, i -> y[i] = last(2_000_000, i))))
        .contains(Diagnostic.ARRAY_SIZE.code(), "1048576");
    int length = x.length * 20_000;
    Oracle.checkThrows(Call.forEach(1, i -> y[i] = last(-length, i)));
    assertThatExceptionOfType(GpuException.class)
        .isThrownBy(() -> Gpu.forEach(1, i -> y[i] = last(length, i)))
        .withMessageContaining("1048576");
  }
}
