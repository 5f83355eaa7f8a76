package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class DependencesTest {
  private int total;

  private static int[] ints(int length) {
    return new Random(length).ints(length, 0, 50).toArray();
  }

  private static void assertRefused(Diagnostic diagnostic, Call<?>... calls) {
    for (Call<?> call : calls) {
      assertThat(Oracle.refusal(call)).contains(diagnostic.code(), "DependencesTest.java:");
    }
  }

  private static void assertRefusedAtLaunch(Call<?> call) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.device().run(call))
        .withMessageContaining("overlap");
  }

  static int unmarkedSum(int[] x) {
    int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
    }
    return sum;
  }

  static void compact(int[] x, int[] out) {
    int next = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      out[next++] = x[i];
    }
  }

  void sumIntoField(int[] x) {
    for (@Parallel int i = 0; i < x.length; i++) {
      total += x[i];
    }
  }

  @Test
  void carriedValuesAreRefused() {
    int[] x = ints(8);
    assertRefused(
        Diagnostic.CARRIED_LOCAL,
        Call.of(DependencesTest::unmarkedSum, x),
        Call.of(DependencesTest::compact, x, x));
    assertRefused(Diagnostic.CARRIED_FIELD, Call.of(this::sumIntoField, x));
    assertThat(total).isZero();
  }

  static void prefix(int[] x) {
    for (@Parallel int i = 1; i < x.length; i++) {
      x[i] += x[i - 1];
    }
  }

  static void rowsInPlace(int[] x, int n) {
    for (@Parallel int y = 1; y < n; y++) {
      for (@Parallel int c = 0; c < n; c++) {
        x[y * n + c] = x[(y - 1) * n + c];
      }
    }
  }

  static void reverseInPlace(int[] x) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = x[x.length - 1 - i];
    }
  }

  @Test
  void provableDependencesAreRefused() {
    int[] x = ints(64);
    int[] y = ints(64);
    assertRefused(
        Diagnostic.DEPENDENCE,
        Call.of(DependencesTest::prefix, x),
        Call.of(DependencesTest::rowsInPlace, x, 8),
        Call.of(DependencesTest::reverseInPlace, x),
        Call.forEach(64, i -> y[0] += x[i]),
        Call.forEach(64, i -> y[0] = x[i]),
        Call.forEach(64, i -> y[i / 2] += x[i]),
        Call.forEach(64, i -> y[i] -= y[0]),
        Call.forEach(64, i -> y[1] += x[i] > 9 ? 1 : 0),
        Call.forEach(8, 8, (i, j) -> y[i + j] += x[i] * x[j]),
        Call.forEach(8, 8, (c, row) -> y[row] += x[row * 8 + c]));
    assertRefused(Diagnostic.INDIRECT_UPDATE, Call.forEach(64, i -> y[x[i]]++));
  }

  static void rotate(int[] x) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = x[(i + 1) % x.length];
    }
  }

  static void pairForces(int[] force) {
    for (@Parallel int i = 0; i < force.length; i++) {
      for (int j = i + 1; j < force.length; j++) {
        force[j] -= i;
      }
    }
  }

  static void addRowAbove(int[][] rows) {
    for (@Parallel int i = 1; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        rows[i][j] += rows[i - 1][j];
      }
    }
  }

  static void smoothInside(int[] x, int width, int height) {
    for (@Parallel int row = 0; row < height; row++) {
      for (@Parallel int c = 0; c < width; c++) {
        if (c == 0 || row == 0 || c == width - 1 || row == height - 1) {
          continue;
        }
        x[row * width + c] += x[row * width + c - 1];
      }
    }
  }

  @Test
  void edgesAndTrianglesDoNotHideADependence() {
    int[] x = ints(64);
    assertRefused(
        Diagnostic.DEPENDENCE,
        Call.of(DependencesTest::rotate, x),
        Call.of(DependencesTest::addRowAbove, new int[3][3]),
        Call.of(DependencesTest::pairForces, x),
        Call.of(DependencesTest::smoothInside, x, 8, 8),
        Call.forEach(64, i -> x[i] += i == 0 ? 0 : x[i - 1]),
        Call.forEach(64, i -> x[i] = x[Math.max(i - 1, 0)]),
        Call.forEach(64, i -> x[i] = x[i / 2] + 1));
  }

  static void harmless(int[] x, int[] flags, int[] permutation) {
    int half = x.length / 2;
    for (@Parallel int i = 0; i < half; i++) {
      int other = x[x.length - 1 - i];
      x[x.length - 1 - i] = x[i];
      x[i] = other;
    }
    for (@Parallel int i = 0; i < half; i++) {
      x[2 * i] += x[2 * i + 1];
      flags[0] = 1;
      if (i == 3) {
        flags[1] += x[7];
      }
    }
    for (@Parallel(disjoint = true) int i = 0; i < permutation.length; i++) {
      x[permutation[i]] += i;
    }
  }

  static void shortestPaths(int[] d, int n) {
    for (int k = 0; k < n; k++) {
      for (@Parallel int i = 0; i < n; i++) {
        for (@Parallel int j = 0; j < n; j++) {
          d[i * n + j] = Math.min(d[i * n + j], d[i * n + k] + d[k * n + j]);
        }
      }
    }
  }

  @Test
  void loopsThatOnlyLookDependentRun() {
    Oracle.check(Call.of(DependencesTest::harmless, ints(64), new int[2], new int[] {5, 0, 63, 9}));
    Oracle.check(Call.of(DependencesTest::shortestPaths, ints(81), 9));
    int[] single = {3};
    Oracle.check(Call.forEach(1, i -> single[0] *= 7));
  }

  static boolean visit(int[] edges, int[] levels, int depth) {
    @Reduce boolean grew = false;
    for (@Parallel int target : edges) {
      if (levels[target] > depth) {
        levels[target] = depth;
        grew = true;
      }
    }
    return grew;
  }

  static int countDistinct(int[] x, boolean[] seen) {
    @Reduce int count = 0;
    for (@Parallel int value : x) {
      if (!seen[value]) {
        seen[value] = true;
        count++;
      }
    }
    return count;
  }

  @Test
  void aTestAndSetRunsOnlyIfItDoesNotMatterWhoIsFirst() {
    int[] x = ints(64);
    int[] y = ints(65);
    Oracle.check(Call.of(DependencesTest::visit, x, y, 20));
    assertRefused(
        Diagnostic.INDIRECT_UPDATE,
        Call.of(DependencesTest::countDistinct, x, new boolean[50]),
        Call.forEach(
            64,
            i -> {
              if (i < y[x[i]]) {
                y[x[i]] = i;
              }
            }));
  }

  static void shiftRows(int[][] from, int[][] to) {
    for (@Parallel int i = 1; i < to.length; i++) {
      for (int j = 0; j < to[i].length; j++) {
        to[i][j] = from[i - 1][j];
      }
    }
  }

  static void add(int[] from, int source, int[] to, int target, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      to[target + i] += from[source + i];
    }
  }

  static void multiply(int[] a, int[] b, int[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        int sum = 0;
        for (int k = 0; k < n; k++) {
          sum += a[i * n + k] * b[k * n + j];
        }
        c[i * n + j] = sum;
      }
    }
  }

  static void transpose(int[][] from, int[][] to) {
    for (@Parallel int i = 0; i < to.length; i++) {
      for (@Parallel int j = 0; j < to.length; j++) {
        to[j][i] = from[i][j];
      }
    }
  }

  static void smooth(int[] from, int[] to) {
    for (@Parallel int i = 0; i < to.length; i++) {
      to[i] = from[Math.max(i - 1, 0)] + (i + 1 < to.length ? from[i + 1] : 0);
    }
  }

  static void window(int[] from, int[] to, int radius) {
    for (@Parallel int i = 0; i < 32; i++) {
      int sum = 0;
      for (int k = -radius; k <= radius; k++) {
        sum += from[i + k + 1];
      }
      to[i] = sum;
    }
  }

  static void count(int[] x, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < x.length; i++) {
      bins[x[i]]++;
    }
  }

  @Test
  void overlapIsRefusedOnlyWhereItMakesADependence() {
    int[] x = ints(64);
    int[] y = ints(65);
    int[][] square = {ints(2), ints(2)};
    Oracle.check(Call.of(DependencesTest::add, x, 0, x, 0, 64));
    Oracle.check(Call.of(DependencesTest::add, x, 32, x, 0, 32));
    Oracle.check(Call.of(DependencesTest::add, x, 1, x, 0, 1));
    Oracle.check(Call.of(DependencesTest::multiply, x, x, y, 8));
    assertRefusedAtLaunch(Call.of(DependencesTest::add, x, 31, x, 0, 32));
    assertRefusedAtLaunch(Call.of(DependencesTest::add, x, 0, x, 1, 32));
    assertRefusedAtLaunch(Call.of(DependencesTest::multiply, x, y, x, 8));
    assertRefusedAtLaunch(Call.of(DependencesTest::multiply, x, y, y, 8));
    assertRefusedAtLaunch(Call.of(DependencesTest::transpose, square, square));
    int[][] rows = new int[3][2];
    assertRefusedAtLaunch(Call.of(DependencesTest::shiftRows, rows, rows));
    assertRefusedAtLaunch(Call.of(DependencesTest::smooth, x, x));
    assertRefusedAtLaunch(Call.of(DependencesTest::window, x, x, 0));
    assertRefusedAtLaunch(Call.of(DependencesTest::count, y, y));
  }

  static void increment(int[][] rows, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        rows[i][j]++;
      }
    }
  }

  @Test
  void aSharedRowIsRefusedOnlyIfTwoIterationsUpdateIt() {
    int[] shared = ints(3);
    int[] empty = {};
    int[][] rows = {shared, empty, empty, shared};
    Oracle.check(Call.of(DependencesTest::increment, rows, 3));
    assertRefusedAtLaunch(Call.of(DependencesTest::increment, rows, 4));
  }

  static void addSlices(IntArray from, int source, IntArray to) {
    add(from.asArray(), source, to.asArray(), 0, to.length());
  }

  @Test
  void slicesAreComparedByTheirElements() {
    try (IntArray data = Gpu.ints(new int[] {1, 2, 3, 4, 5, 6})) {
      assertRefusedAtLaunch(
          Call.of(DependencesTest::addSlices, data.slice(0, 4), 0, data.slice(1, 5)));
      Gpu.launch(DependencesTest::addSlices, data, 1, data.slice(1, 5));
      Gpu.launch(DependencesTest::addSlices, data, 3, data.slice(0, 3));
      assertThat(data.toArray()).containsExactly(9, 14, 12, 8, 10, 6);
    }
  }

  /** Pairs of launches of one kernel: the first has no race, and the second has. */
  private static void assertRacesOnlyWith(int harmless, int racy, IntFunction<Call<?>> kernel) {
    Oracle.check(kernel.apply(harmless));
    assertRefusedAtLaunch(kernel.apply(racy));
  }

  static void copyRows(int[] from, int[] to, int stride) {
    for (@Parallel int y = 0; y < 8; y++) {
      for (int x = 0; x < from.length / 8; x++) {
        to[y * stride + x] = from[y * 8 + x];
      }
    }
  }

  @Test
  void divisorsMasksAndStridesAreJudgedAtEachLaunch() {
    int[] x = ints(64);
    int[] y = ints(200);
    assertRacesOnlyWith(64, 63, n -> Call.forEach(64, i -> y[i % n]++));
    assertRacesOnlyWith(100, 20, n -> Call.forEach(64, i -> y[Math.floorMod(3 * i - 7, n)] = i));
    assertRacesOnlyWith(1, 2, n -> Call.forEach(64, i -> y[i / n] += x[i]));
    assertRacesOnlyWith(0, 1, n -> Call.forEach(64, i -> y[i >> n] = x[i]));
    assertRacesOnlyWith(32, 33, n -> Call.forEach(n, i -> y[i & 31] = x[i]));
    assertRacesOnlyWith(63, 62, n -> Call.forEach(64, i -> y[Math.min(i, n)] = x[i]));
    assertRacesOnlyWith(1, 999, n -> Call.forEach(n, i -> x[i * 0x9E3779B9 >>> 26]++));
    assertRacesOnlyWith(3, 0, stride -> Call.forEach(64, i -> y[i * stride] = x[i]));
    assertRacesOnlyWith(8, 7, stride -> Call.forEach(8, 8, (c, r) -> y[r * stride + c] = c));
    assertRacesOnlyWith(9, 7, stride -> Call.of(DependencesTest::copyRows, x, y, stride));
    assertRacesOnlyWith(32, 5, k -> Call.forEach(32, i -> x[i] = x[(i + k) % x.length]));
  }

  @Test
  void iterationsMayMeetIfTheyAgreeOrFault() {
    int[] x = ints(64);
    int[] y = ints(200);
    for (int n : new int[] {2, 8}) {
      Oracle.check(Call.forEach(64, i -> y[i % n] = 1));
      Oracle.check(Call.forEach(64, i -> x[i] += (i & n) == 0 ? 0 : x[i ^ n]));
      Oracle.check(Call.forEach(n, n, (i, j) -> y[Math.min(i, j) * n + Math.max(i, j)] = i * j));
      Oracle.check(Call.forEach(64, i -> y[i / n] = x[i / n] * 2));
      Oracle.check(Call.forEach(64, i -> y[i / 2] = x[i / 2] * n));
      Oracle.check(Call.forEach(n * n, t -> x[t] = Math.min(x[t], x[t / n * n] + x[t % n])));
      Oracle.check(
          Call.forEach(
              64,
              i -> {
                int other = x[i ^ n];
                if ((i & n) == 0) {
                  x[i] += other;
                  y[i / (2 * n) * n + i % n]++;
                }
              }));
    }
    int none = y.length - 200;
    Oracle.checkThrows(Call.forEach(64, i -> y[i % none]++));
  }

  static void gather(int[] from, int[] index, int[] to) {
    for (@Parallel int i = 0; i < index.length; i++) {
      to[i] = from[index[i]];
    }
  }

  static void multiplySparse(int[] starts, int[] columns, int[] x, int[] y) {
    for (@Parallel int row = 0; row < starts.length - 1; row++) {
      int sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; k++) {
        sum += x[columns[k]];
      }
      y[row] = sum;
    }
  }

  @Test
  void indicesAreReadToJudgeArraysThatOverlap() {
    int[] x = ints(64);
    int[] index = {0, 63, 2, 50, 40};
    Oracle.check(Call.of(DependencesTest::gather, x, index, x));
    index[3] = 1;
    x[63]++;
    assertRefusedAtLaunch(Call.of(DependencesTest::gather, x, index, x));
    assertRefusedAtLaunch(Call.of(DependencesTest::gather, x, ints(60), x));
    int[] starts = {0, 2, 3, 5};
    assertRefusedAtLaunch(Call.of(DependencesTest::multiplySparse, starts, index, x, x));
    int[] alias = x;
    assertRefusedAtLaunch(Call.forEach(5, i -> alias[index[i]] = x[i]));
    assertRefusedAtLaunch(Call.forEach(64, i -> alias[i] = x[Integer.reverse(i) >>> 26]));
  }
}
