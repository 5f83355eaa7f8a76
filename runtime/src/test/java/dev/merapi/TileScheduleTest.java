package dev.merapi;

import static dev.merapi.Numbers.doubles;
import static dev.merapi.Numbers.floats;
import static dev.merapi.Numbers.ints;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nests that are staged through shared memory still give the JVM's bits. */
class TileScheduleTest {
  @Kernel
  static void multiply(float[] a, float[] b, float[] c, int m, int n, int depth) {
    for (@Parallel int i = 0; i < m; i++)
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
  }

  @ParameterizedTest
  @CsvSource({
    "3,5,7",
    "40,1,9",
    "20,21,0",
    "20,21,77",
    "33,35,37",
    "68,72,64",
    "132,140,36",
    "250,12,200",
    "3,251,130",
    "2,3,2000"
  })
  void productsOfAnyShape(int m, int n, int depth) {
    Oracle.check(
        Call.of(
            TileScheduleTest::multiply,
            floats(m * depth),
            floats(depth * n),
            new float[m * n],
            m,
            n,
            depth));
  }

  @Test
  void aShortOperandFaults() {
    Oracle.checkThrows(
        Call.of(TileScheduleTest::multiply, floats(400), floats(399), new float[400], 20, 20, 20));
  }

  @Kernel
  static void longIntegerLoops(int[] a, int[] out, int n, int from, int depth) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = 0; j <= i; j++) {
        int sum = out[i * n + j];
        int least = 20 + j;
        for (int k = from; k < depth; k++) {
          sum -= a[i * depth + k] * a[j * depth + k] + k;
          least = Math.min(least, a[i * depth + k] + a[j * depth + k]);
        }
        out[i * n + j] = sum * 31 + least;
      }
  }

  @Test
  void aLongLoopOfFewIterationsIsCutIntoParts() {
    Oracle.check(
        Call.of(TileScheduleTest::longIntegerLoops, ints(7 * 5003, 999), ints(49, 99), 7, 2, 5003));
  }

  @Kernel
  static void reduceEach(float[] a, float[] b, float[] c, int n, int depth) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = 0; j < n; j++) {
        @Reduce float sum = i - j;
        for (@Parallel int k = 0; k < depth; k++) sum += a[k * n + i] * b[k * n + j];
        c[i * n + j] = sum;
      }
  }

  @Test
  void soIsAReduction() {
    int[] whole = ints(8 * 4100, 9);
    float[] a = new float[whole.length];
    for (int i = 0; i < a.length; i++) a[i] = whole[i];
    Oracle.check(Call.of(TileScheduleTest::reduceEach, a, a.clone(), new float[64], 8, 4100));
  }

  @Kernel
  static void hashEach(int[] a, int[] out, int n, int depth) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = 0; j < n; j++) {
        int sum = 0;
        int ofSums = 0;
        for (int k = 0; k < depth; k++) {
          sum += a[i * depth + k] ^ a[j * depth + k];
          ofSums += sum;
        }
        out[i * n + j] = ofSums;
      }
  }

  @Test
  void butNotALoopThatReadsItsRunningTotal() {
    Oracle.check(Call.of(TileScheduleTest::hashEach, ints(12 * 3000, 999), new int[144], 12, 3000));
  }

  @Kernel
  static void minPlusBatches(int[] a, int[] b, int[] c, int batches, int n) {
    for (@Parallel int j = 0; j < n; j++)
      for (@Parallel int batch = 0; batch < batches; batch++)
        for (@Parallel int i = 0; i < n; i++) {
          int base = batch * n * n;
          int best = c[base + i * n + j];
          for (int k = 1; k < n; k++)
            best = Math.min(best, a[base + k * n + i] + b[base + j * n + k] + k);
          c[base + i * n + j] = best;
        }
  }

  @Test
  void anyInnerOperationOnTransposedBatches() {
    int size = 3 * 35 * 35;
    Oracle.check(
        Call.of(
            TileScheduleTest::minPlusBatches,
            ints(size, 99),
            ints(size + 1, 99),
            ints(size + 2, 99),
            3,
            35));
  }

  @Kernel
  static void covariance(double[] data, double[] out, int rows, int n) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = i; j < n; j++) {
        out[i * n + j] = 0;
        for (int k = 0; k < rows; k++) out[i * n + j] += data[k * n + i] * data[k * n + j];
        out[i * n + j] /= rows - 1;
      }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 45})
  void trianglesThatAccumulateInMemory(int n) {
    Oracle.check(Call.of(TileScheduleTest::covariance, doubles(39 * n), doubles(n * n), 39, n));
  }

  @Kernel
  static void multiplyRows(float[][] a, float[][] b, float[][] c, int n) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
  }

  @Test
  void arraysOfArrays() {
    float[][] a = new float[37][];
    Arrays.setAll(a, row -> floats(37 + row));
    Oracle.check(Call.of(TileScheduleTest::multiplyRows, a, a.clone(), new float[37][37], 37));
    float[][] ragged = a.clone();
    ragged[20] = floats(36);
    Oracle.checkThrows(Call.of(TileScheduleTest::multiplyRows, a, ragged, new float[37][37], 37));
  }

  @Kernel
  static void attract(float[] bodies, float[] force) {
    for (@Parallel int i = 0; i < force.length; i++) {
      float pull = 0;
      for (int j = 0; j < force.length; j++) {
        float distance = bodies[2 * j] - bodies[2 * i];
        pull += bodies[2 * j + 1] * distance / (float) Math.sqrt(distance * distance + 0.01f);
      }
      force[i] = pull;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 256, 1031})
  void allPairs(int count) {
    Oracle.check(Call.of(TileScheduleTest::attract, floats(2 * count), new float[count]));
  }

  @Kernel
  static void rowUpdates(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) c[i * n + j] *= 0.5f;
      for (int k = 0; k < n; k++) {
        float factor = a[i * n + k];
        for (int j = 0; j < n; j++) c[i * n + j] += factor * b[k * n + j];
      }
    }
  }

  @Test
  void unmarkedInnerLoopsInAnyOrder() {
    Oracle.check(
        Call.of(TileScheduleTest::rowUpdates, floats(1600), floats(1601), floats(1602), 40));
  }

  @Kernel
  static void toRowLengths(float[][] a, float[][] b, float[][] c) {
    for (@Parallel int i = 0; i < c.length; i++)
      for (@Parallel int j = 0; j < c[i].length; j++)
        for (int k = 0; k < a[0].length; k++) c[i][j] += a[i][k] * b[k][j];
  }

  @Test
  void boundsThatAreLengthsOfRows() {
    float[][] a = new float[20][];
    Arrays.setAll(a, row -> Arrays.copyOf(floats(20 + row), 20));
    float[][] c = new float[20][20];
    Oracle.check(Call.of(TileScheduleTest::toRowLengths, a, a.clone(), c));
    c[7] = new float[3];
    Oracle.check(Call.of(TileScheduleTest::toRowLengths, a, a.clone(), c));
  }

  @Kernel
  static void allOthers(float[] places, float[] force, int count) {
    for (@Parallel int i = 0; i < force.length; i++) {
      float pull = 0;
      for (int j = 0; j < count; j++) {
        if (j == i || j >= places.length) continue;
        pull += 1 / (places[j] - places[i]);
      }
      force[i] = pull;
    }
  }

  @Test
  void loadsUnderAConditionAreStagedToo() {
    Oracle.check(Call.of(TileScheduleTest::allOthers, floats(300), new float[300], 700));
  }
}
