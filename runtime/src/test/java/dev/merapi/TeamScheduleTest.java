package dev.merapi;

import static dev.merapi.Numbers.ints;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parallel loops inside an iteration, which a group shares when they are long or the rows few. */
class TeamScheduleTest {
  @Kernel
  static long normalizeRows(int[] data, int[] peaks, int columns) {
    @Reduce long total = 0;
    for (@Parallel int row = 0; row < peaks.length; row++) {
      int first = data[row * columns];
      @Reduce int peak = first;
      for (@Parallel int k = 0; k < columns; k++) peak = Math.max(peak, data[row * columns + k]);
      peaks[row] += peak;
      for (@Parallel int k = 0; k < columns; k++) data[row * columns + k] -= peak + first;
      total += (long) peaks[row] + data[row * columns + columns - 1];
    }
    return total;
  }

  @ParameterizedTest
  @CsvSource({"0,5", "700,3", "9,30", "40,200", "40,201", "3,5000"})
  void serialCodeBetweenSharedLoops(int rows, int columns) {
    Oracle.check(
        Call.of(
            TeamScheduleTest::normalizeRows, ints(rows * columns, 1000), ints(rows, 9), columns));
  }

  @Kernel
  static void sparseRows(int[] starts, int[] columns, int[] x, int[] y) {
    for (@Parallel int row = 0; row < y.length; row++) {
      @Reduce int sum = 0;
      for (@Parallel int k = starts[row]; k < starts[row + 1]; k++) sum += x[columns[k]];
      y[row] = sum;
    }
  }

  @Test
  void boundsReadFromMemory() {
    int[] starts = new int[81];
    Arrays.setAll(starts, row -> row * (row + 1) / 2);
    int[] columns = ints(starts[80], 50);
    Oracle.check(Call.of(TeamScheduleTest::sparseRows, starts, columns, ints(50, 99), new int[80]));
    columns[3000] = 50;
    Oracle.checkThrows(
        Call.of(TeamScheduleTest::sparseRows, starts, columns, ints(50, 99), new int[80]));
  }

  @Kernel
  static long sums(int[] data, int[] totals, int count, int across, int along) {
    @Reduce long all = 0;
    for (@Parallel int line = 0; line < totals.length; line++) {
      @Reduce int sum = totals[line];
      for (@Parallel int k = 0; k < count; k++) sum += data[line * across + k * along];
      totals[line] = sum;
      all += sum;
    }
    return all;
  }

  @Kernel
  static void columnSums(int[] data, int[] totals, int rows) {
    for (@Parallel int column = 0; column < totals.length; column++) {
      @Reduce int sum = 7;
      for (@Parallel int row = 0; row < rows; row++) sum += data[row * totals.length + column];
      totals[column] = sum;
    }
  }

  @ParameterizedTest
  @CsvSource({"1,40001", "3,20000", "37,3001", "301,50"})
  void fewLongLinesAreCutIntoParts(int lines, int count) {
    int[] data = ints(lines * count, 1000);
    Oracle.check(Call.of(TeamScheduleTest::sums, data, ints(lines, 9), count, count, 1));
    Oracle.check(Call.of(TeamScheduleTest::columnSums, data, new int[lines], count));
  }

  @Kernel
  static void scaledRows(byte[] levels, int[] scales, int[] sums, int columns, int first) {
    for (@Parallel int row = 0; row < sums.length; row++) {
      @Reduce int sum = 0;
      for (@Parallel int k = 0; k < columns; k++) {
        sum += levels[row * columns + k] * scales[(first + row * columns + k) >>> 3];
      }
      sums[row] = sum;
    }
  }

  @ParameterizedTest
  @CsvSource({"1200,0", "1200,3", "1201,0"})
  void neighboursShareAScale(int columns, int first) {
    byte[] levels = new byte[70 * columns];
    new Random(1).nextBytes(levels);
    int[] scales = ints(levels.length / 8 + 2, 99);
    Oracle.check(
        Call.of(TeamScheduleTest::scaledRows, levels, scales, new int[70], columns, first));
  }

  @Kernel
  static long closePairs(float[] points, float distance) {
    @Reduce long pairs = 0;
    for (@Parallel int i = 0; i < points.length; i++)
      for (int j = i + 1; j < points.length; j++)
        if (Math.abs(points[i] - points[j]) < distance) pairs++;
    return pairs;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9, 700})
  void aReductionOverATriangle(int count) {
    Oracle.check(Call.of(TeamScheduleTest::closePairs, Numbers.floats(count), 0.3f));
  }
}
