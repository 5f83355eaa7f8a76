package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Loops that a beginner might mark, and correct ones that look like them. */
class RaceMistakesTest {
  private static final int SIDE = 24;

  private static int[] ints(int seed) {
    return new Random(seed).ints(SIDE * SIDE, 1, SIDE * SIDE).toArray();
  }

  private static double[][] matrix() {
    Random random = new Random(3);
    double[][] rows = new double[SIDE][];
    Arrays.setAll(rows, row -> random.doubles(SIDE, 1, 9).toArray());
    return rows;
  }

  private static Map<String, VoidKernel.Of3<int[], int[], Integer>> mistakes() {
    Map<String, VoidKernel.Of3<int[], int[], Integer>> all = new LinkedHashMap<>();
    all.put(
        "running maximum",
        (a, b, n) -> {
          for (@Parallel int i = 1; i < a.length; i++) {
            a[i] = Math.max(a[i], a[i - 1]);
          }
        });
    all.put(
        "Fibonacci",
        (a, b, n) -> {
          for (@Parallel int i = 2; i < a.length; i++) {
            a[i] = a[i - 1] + a[i - 2];
          }
        });
    all.put(
        "delete an element",
        (a, b, n) -> {
          for (@Parallel int i = n; i < a.length - 1; i++) {
            a[i] = a[i + 1];
          }
        });
    all.put(
        "insert an element",
        (a, b, n) -> {
          for (@Parallel int i = a.length - 1; i > n; i--) {
            a[i] = a[i - 1];
          }
        });
    all.put(
        "differences in place",
        (a, b, n) -> {
          for (@Parallel int i = 1; i < a.length; i++) {
            a[i] -= a[i - 1];
          }
        });
    all.put(
        "reverse twice over",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            int t = a[i];
            a[i] = a[a.length - 1 - i];
            a[a.length - 1 - i] = t;
          }
        });
    all.put(
        "transpose the whole square",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              int t = a[i * n + j];
              a[i * n + j] = a[j * n + i];
              a[j * n + i] = t;
            }
          }
        });
    all.put(
        "column sums by rows",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              a[j] += b[i * n + j];
            }
          }
        });
    all.put(
        "the summed loop of a product",
        (a, b, n) -> {
          for (@Parallel int k = 0; k < n; k++) {
            for (int i = 0; i < n; i++) {
              for (int j = 0; j < n; j++) {
                a[i * n + j] += b[i * n + k] * b[k * n + j];
              }
            }
          }
        });
    all.put(
        "shared scratch",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            a[0] = b[i] * 3;
            b[i] = a[0] + a[1];
            a[0] = 0;
          }
        });
    all.put(
        "shared scratch row",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              a[j] = b[i * n + j];
            }
            for (int j = 0; j < n; j++) {
              b[i * n + j] = a[n - 1 - j];
            }
          }
        });
    all.put(
        "time steps",
        (a, b, n) -> {
          for (@Parallel int t = 0; t < n; t++) {
            for (int i = 0; i < a.length; i++) {
              a[i] += b[i] * t;
            }
          }
        });
    all.put(
        "Gauss-Seidel",
        (a, b, n) -> {
          for (@Parallel int y = 1; y < n - 1; y++) {
            for (@Parallel int x = 1; x < n - 1; x++) {
              a[y * n + x] = (a[y * n + x - 1] + a[(y + 1) * n + x]) / 2;
            }
          }
        });
    all.put(
        "Pascal",
        (a, b, n) -> {
          for (@Parallel int r = 1; r < n; r++) {
            for (int c = 1; c <= r; c++) {
              a[r * n + c] = a[(r - 1) * n + c - 1] + a[(r - 1) * n + c];
            }
          }
        });
    all.put(
        "knapsack",
        (a, b, n) -> {
          for (@Parallel int w = a.length - 1; w >= n; w--) {
            a[w] = Math.max(a[w], a[w - n] + 7);
          }
        });
    all.put(
        "coin change",
        (a, b, n) -> {
          for (@Parallel int v = n; v < a.length; v++) {
            a[v] += a[v - n];
          }
        });
    all.put(
        "forward substitution",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            int s = a[i];
            for (int j = 0; j < i; j++) {
              s -= b[i * n + j] * a[j];
            }
            a[i] = s;
          }
        });
    all.put(
        "subtract a middle element",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i] -= a[n];
          }
        });
    all.put(
        "downsample in place",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length / 2; i++) {
            a[i] = a[2 * i] + a[2 * i + 1];
          }
        });
    all.put(
        "build a heap",
        (a, b, n) -> {
          for (@Parallel int i = a.length / 2 - 1; i > 0; i--) {
            a[i] = a[2 * i] + a[2 * i + 1];
          }
        });
    all.put(
        "tiles one too wide",
        (a, b, n) -> {
          for (@Parallel int t = 0; t < n - 1; t++) {
            for (int j = 0; j <= n; j++) {
              a[t * n + j] += t;
            }
          }
        });
    all.put(
        "pack bytes",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i / 4] |= (b[i] & 255) << 8 * (i % 4);
          }
        });
    all.put(
        "ring buffer",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i % n] = b[i];
          }
        });
    all.put(
        "scan step in place",
        (a, b, n) -> {
          for (int d = 1; d < n; d *= 2) {
            for (@Parallel int i = d; i < n; i++) {
              a[i] += a[i - d];
            }
          }
        });
    all.put(
        "histogram",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[b[i] % n]++;
          }
        });
    all.put(
        "maximum in an element",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            if (b[i] > a[0]) {
              a[0] = b[i];
            }
          }
        });
    all.put(
        "index of a match",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            if (b[i] % 3 == 0) {
              a[0] = i;
            }
          }
        });
    all.put(
        "odd-even sort without phases",
        (a, b, n) -> {
          for (@Parallel int i = 1; i < a.length; i++) {
            if (a[i - 1] > a[i]) {
              int t = a[i];
              a[i] = a[i - 1];
              a[i - 1] = t;
            }
          }
        });
    all.put(
        "shuffle",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            int t = a[i];
            a[i] = a[b[i]];
            a[b[i]] = t;
          }
        });
    all.put(
        "follow links in place",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i] = a[b[i]] + 1;
          }
        });
    all.put(
        "scatter with repeats",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[b[i] / 8] = i;
          }
        });
    all.put(
        "fill gaps",
        (a, b, n) -> {
          for (@Parallel int i = 1; i < a.length; i++) {
            if (b[i] % 2 == 0) {
              a[i] = a[i - 1];
            }
          }
        });
    all.put(
        "edit distance",
        (a, b, n) -> {
          for (@Parallel int i = 1; i < n; i++) {
            for (int j = 1; j < n; j++) {
              a[i * n + j] =
                  b[i] % 2 == b[n + j] % 2
                      ? a[(i - 1) * n + j - 1]
                      : 1 + Math.min(a[(i - 1) * n + j], a[i * n + j - 1]);
            }
          }
        });
    all.put(
        "flags in a word",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            if (b[i] % 2 == 0) {
              a[i >>> 5] ^= 1 << i;
            }
          }
        });
    return all;
  }

  @TestFactory
  Stream<DynamicTest> mistakesAreRefused() {
    return mistakes().entrySet().stream()
        .map(
            mistake ->
                DynamicTest.dynamicTest(
                    mistake.getKey(),
                    () -> {
                      int[] a = ints(1);
                      Throwable refusal =
                          catchThrowable(() -> Gpu.launch(mistake.getValue(), a, ints(2), SIDE));
                      assertThat(refusal)
                          .isInstanceOfAny(
                              KernelCompileException.class, IllegalArgumentException.class)
                          .hasMessageFindingMatch("MERAPI03[89]|overlap");
                      assertThat(a).isEqualTo(ints(1));
                    }));
  }

  static void scaleRow(int[] a, int n, int k) {
    for (@Parallel int j = 0; j < n; j++) {
      a[k * n + j] = a[k * n + j] * 64 / a[k * n + k];
    }
  }

  static void scaleRowOnDevice(IntArray a, int n, int k) {
    scaleRow(a.asArray(), n, k);
  }

  @Test
  void aRefusalNamesTheIterationsTheElementAndTheLines() {
    try (IntArray a = Gpu.ints(ints(1))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Gpu.launch(RaceMistakesTest::scaleRowOnDevice, a, SIDE, 2))
          .withMessageMatching(
              ".*iteration 2 writes element \\[50] at RaceMistakesTest.java:\\d+, which iteration"
                  + " \\d+ reads at RaceMistakesTest.java:\\d+.*");
    }
  }

  static void eliminate(double[][] a, int below, int right) {
    for (int k = 0; k < a.length; k++) {
      for (@Parallel int i = k + below; i < a.length; i++) {
        for (@Parallel int j = k + right; j < a.length; j++) {
          a[i][j] -= a[i][k] * a[k][j] / 16;
        }
      }
    }
  }

  static void eliminateAllButThePivot(double[] a, double[] factors, int n, int k) {
    for (@Parallel int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        a[i * n + j] -= factors[i] * a[k * n + j];
      }
    }
  }

  @Test
  void anEliminationMustLeaveItsPivotsAlone() {
    Oracle.check(Call.of(RaceMistakesTest::eliminate, matrix(), 1, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::eliminate, matrix(), 0, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::eliminate, matrix(), 1, 0));
    double[] a = matrix()[0];
    Oracle.check(
        Call.of(RaceMistakesTest::eliminateAllButThePivot, a, new double[] {2, 0, 3, 4}, 4, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Gpu.launch(
                    RaceMistakesTest::eliminateAllButThePivot, a, new double[] {2, 1, 3, 4}, 4, 1));
  }

  static void border(int[] grid, int[] top, int[] left, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      grid[(n - 1) * n + i] = top[i];
      grid[i * n] = left[i];
    }
  }

  @Test
  void theSidesOfABorderMustAgreeAtTheCorner() {
    int[] top = {7, 2, 3};
    Oracle.check(Call.of(RaceMistakesTest::border, new int[9], top, new int[] {5, 6, 7}, 3));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::border, new int[9], top, top, 3));
  }

  static void slide(int[] a, int steps) {
    for (int from = 0; from < steps; from++) {
      for (@Parallel int i = 0; i < 8; i++) {
        a[from + i] += a[100 + i];
      }
    }
  }

  @Test
  void aHostLoopIsRefusedOnlyOnceItComesToARace() {
    Oracle.check(Call.of(RaceMistakesTest::slide, ints(1), 93));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::slide, ints(1), 94));
  }

  static void shiftAtOffset(IntArray a, IntArray from, int distance, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      int at = from.get(0) % count + i;
      a.set(at + distance, a.get(at));
    }
  }

  static void addWithinRows(IntArray a, IntArray lengths) {
    for (@Parallel int row = 0; row < lengths.length(); row++) {
      for (@Parallel int i = 0; i < lengths.get(row); i++) {
        a.set(row * SIDE + i, a.get(row * SIDE + i) + a.get(row * SIDE + i + 4));
      }
    }
  }

  @Test
  void anOffsetOrACountOnTheDeviceHidesNoRace() {
    try (IntArray a = Gpu.ints(ints(1));
        IntArray four = Gpu.ints(new int[] {4, 4});
        IntArray five = Gpu.ints(new int[] {5, 5})) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Gpu.launch(RaceMistakesTest::shiftAtOffset, a, four, 1, 50));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Gpu.launch(RaceMistakesTest::addWithinRows, a, five));
      Gpu.launch(RaceMistakesTest::shiftAtOffset, a, four, 50, 50);
      Gpu.launch(RaceMistakesTest::addWithinRows, a, four);
      try (IntArray expected = Gpu.ints(ints(1))) {
        shiftAtOffset(expected, four, 50, 50);
        addWithinRows(expected, four);
        assertThat(a.toArray()).isEqualTo(expected.toArray());
      }
    }
  }

  static void liftEvenSamples(int[] a, int side) {
    for (int stride = 1; stride < side; stride *= 2) {
      for (@Parallel int y = 0; y < side; y++) {
        for (@Parallel int x = 0; x < side; x += 2 * stride) {
          a[y * side + x] += a[y * side + Math.abs(x - stride)] + a[y * side + x + stride];
        }
      }
    }
  }

  @Test
  void aLoopThatIsIndependentOnlyAtPowersOfTwoIsJudgedAtLaunch() {
    Oracle.check(Call.of(RaceMistakesTest::liftEvenSamples, ints(1), 16));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::liftEvenSamples, ints(1), 12));
  }

  static void swapRedAndBlue(int[] a, int height, int rowLength) {
    for (@Parallel int y = 0; y < height; y++) {
      for (@Parallel int x = 0; x < rowLength; x += 3) {
        int red = a[y * rowLength + x];
        a[y * rowLength + x] = a[y * rowLength + x + 2];
        a[y * rowLength + x + 2] = red;
      }
    }
  }

  @Test
  void aLoopThatIsIndependentOnlyOnWholePixelsIsJudgedAtLaunch() {
    Oracle.check(Call.of(RaceMistakesTest::swapRedAndBlue, ints(1), 8, 30));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::swapRedAndBlue, ints(1), 8, 32));
  }

  static void addNextFive(int[] a, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      a[i] += a[i + 5];
    }
  }

  @Test
  void aDistanceIsNoRaceInALoopThatIsNoLonger() {
    Oracle.check(Call.of(RaceMistakesTest::addNextFive, ints(1), 5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.launch(RaceMistakesTest::addNextFive, ints(1), 6));
    Oracle.check(Gpu.jvm(), Call.of(RaceMistakesTest::addNextFive, new int[1 << 20], 99_999));
  }

  private static Map<String, VoidKernel.Of3<int[], int[], Integer>> lookalikes() {
    Map<String, VoidKernel.Of3<int[], int[], Integer>> all = new LinkedHashMap<>();
    all.put(
        "transpose a triangle",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) {
              int t = a[i * n + j];
              a[i * n + j] = a[j * n + i];
              a[j * n + i] = t;
            }
          }
        });
    all.put(
        "mirror a product",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < n; i++) {
            for (@Parallel int j = 0; j < n; j++) {
              a[i * n + j] = b[i] * b[j];
              a[j * n + i] = b[i] * b[j];
            }
          }
        });
    all.put(
        "red cells",
        (a, b, n) -> {
          for (@Parallel int y = 1; y < n - 1; y++) {
            for (int x = 1 + y % 2; x < n - 1; x += 2) {
              a[y * n + x] = a[y * n + x - 1] + a[(y + 1) * n + x];
            }
          }
        });
    all.put(
        "diagonals",
        (a, b, n) -> {
          for (int d = 2; d < 2 * n - 1; d++) {
            for (@Parallel int i = Math.max(1, d - n + 1); i < Math.min(n, d); i++) {
              a[i * n + d - i] += a[(i - 1) * n + d - i] ^ a[i * n + d - i - 1];
            }
          }
        });
    all.put(
        "tree sum",
        (a, b, n) -> {
          for (int d = 1; d < a.length; d *= 2) {
            for (@Parallel int i = 0; i < a.length - d; i += 2 * d) {
              a[i] += a[i + d];
            }
          }
        });
    all.put(
        "bitonic steps",
        (a, b, n) -> {
          for (int d = 256; d > 0; d >>= 1) {
            for (@Parallel int i = 0; i < 512; i++) {
              int p = i ^ d;
              if (p > i && a[p] < a[i]) {
                int t = a[i];
                a[i] = a[p];
                a[p] = t;
              }
            }
          }
        });
    all.put(
        "bit reversal",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < 512; i++) {
            int p = Integer.reverse(i) >>> 23;
            if (i < p) {
              int t = a[i];
              a[i] = a[p];
              a[p] = t;
            }
          }
        });
    all.put(
        "clamp the edges",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i] = a[Math.min(Math.max(i, n), a.length - n)];
          }
        });
    all.put(
        "shortest paths with a test",
        (a, b, n) -> {
          for (int k = 0; k < n; k++) {
            for (@Parallel int i = 0; i < n; i++) {
              for (@Parallel int j = 0; j < n; j++) {
                if (a[i * n + k] + a[k * n + j] < a[i * n + j]) {
                  a[i * n + j] = a[i * n + k] + a[k * n + j];
                }
              }
            }
          }
        });
    all.put(
        "longest paths",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            a[i] = -Math.abs(a[i]);
          }
          for (int k = 0; k < n; k++) {
            for (@Parallel int i = 0; i < n; i++) {
              for (@Parallel int j = 0; j < n; j++) {
                a[i * n + j] = Math.max(a[i * n + j], a[i * n + k] + a[k * n + j]);
              }
            }
          }
        });
    all.put(
        "reachability",
        (a, b, n) -> {
          for (int k = 0; k < n; k++) {
            for (@Parallel int i = 0; i < n; i++) {
              for (@Parallel int j = 0; j < n; j++) {
                a[i * n + j] |= a[i * n + k] & a[k * n + j];
              }
            }
          }
        });
    all.put(
        "sieve",
        (a, b, n) -> {
          for (@Parallel int i = 2; i < n; i++) {
            if (a[i] != 0) {
              for (int j = i * i; j < a.length; j += i) {
                a[j] = 0;
              }
            }
          }
        });
    all.put(
        "scatter by a permutation",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            b[i] = i * 5 % a.length;
          }
          b[0] = 0;
          for (@Parallel int i = 0; i < a.length; i++) {
            a[b[i]] = i;
          }
        });
    all.put(
        "cells of one colour",
        (a, b, n) -> {
          for (@Parallel int i = 0; i < a.length; i++) {
            b[i] = i & 1;
          }
          b[0] = 0;
          for (@Parallel int i = 1; i < a.length; i++) {
            if (b[i] == 1) {
              a[i] += a[i - 1];
            }
          }
        });
    all.put(
        "search by levels",
        (a, b, n) -> {
          Arrays.fill(a, -1);
          a[0] = 0;
          for (int d = 0; d < n; d++) {
            for (@Parallel int u = 0; u < n * n / 3; u++) {
              if (a[u] == d) {
                for (int e = 0; e < 3; e++) {
                  int v = b[3 * u + e] / 3;
                  if (a[v] < 0) {
                    a[v] = d + 1;
                  }
                }
              }
            }
          }
        });
    all.put(
        "search over all pairs",
        (a, b, n) -> {
          Arrays.fill(a, -1);
          a[0] = 0;
          for (int d = 0; d < n; d++) {
            for (@Parallel int u = 0; u < n; u++) {
              for (@Parallel int v = 0; v < n; v++) {
                if (b[u * n + v] % 9 == 0 && a[u] == d && a[v] < 0) {
                  a[v] = d + 1;
                }
              }
            }
          }
        });
    return all;
  }

  @TestFactory
  Stream<DynamicTest> lookalikesRun() {
    return lookalikes().entrySet().stream()
        .map(
            loop ->
                DynamicTest.dynamicTest(
                    loop.getKey(),
                    () -> Oracle.check(Call.of(loop.getValue(), ints(1), ints(2), SIDE))));
  }

  static final class Status {
    boolean found;
    float corner;
    int last;
  }

  static void flag(int[] x, int wanted, Status status) {
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] == wanted) {
        status.found = true;
      }
    }
  }

  static void report(Grid grid, int[] x, Status status) {
    if (grid.x() == 3) {
      status.corner = x[grid.x()] / 2f;
    }
  }

  static void lastMatch(int[] x, Status status) {
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] > 0) {
        status.last = i;
      }
    }
  }

  @Test
  void aFieldMayBeSetWhereNoOrderShows() {
    Oracle.check(Call.of(RaceMistakesTest::flag, ints(1), -1, new Status()));
    Oracle.check(Call.of(RaceMistakesTest::flag, ints(1), ints(1)[77], new Status()));
    Oracle.checkThrows(Call.of(RaceMistakesTest::flag, ints(1), ints(1)[77], null));
    Status status = new Status();
    Gpu.launch(RaceMistakesTest::report, Grid.of(8), ints(1), status);
    assertThat(status.corner).isEqualTo(ints(1)[3] / 2f);
    assertThat(Oracle.refusal(Call.of(RaceMistakesTest::lastMatch, ints(1), status)))
        .contains("MERAPI035");
  }
}
