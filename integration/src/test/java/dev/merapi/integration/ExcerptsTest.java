package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.Gpu;
import dev.merapi.algorithms.Philox;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Factor;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.FloatMatrix;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.kernel.Subgroup;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

/** The manual's fragments of Java, word for word, with what it takes to run them. */
class ExcerptsTest {
  private static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }

  record Complex(float re, float im) {
    Complex squaredPlus(Complex c) {
      return new Complex(re * re - im * im + c.re, 2 * re * im + c.im);
    }
  }

  @Kernel
  static void escapeTimes(Complex[] points, int[] times) {
    for (@Parallel int i = 0; i < points.length; i++) {
      Complex z = points[i];
      int n = 0;
      for (; n < 255 && z.re() * z.re() + z.im() * z.im() < 4; n++) z = z.squaredPlus(points[i]);
      times[i] = n;
    }
  }

  @Test
  void records() {
    int[] times = new int[2];
    Gpu.launch(
        ExcerptsTest::escapeTimes, new Complex[] {new Complex(0, 0), new Complex(1, 0)}, times);
    assertThat(times).containsExactly(255, 1);
  }

  @Kernel
  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) y[i] = a * x[i] + y[i];
  }

  private static float[] accumulate(float[] input) {
    try (FloatArray x = Gpu.floats(input);
        FloatArray y = Gpu.floats(input.length)) {
      for (int step = 0; step < 1000; step++) {
        Gpu.launch(() -> saxpy(2, x.asArray(), y.asArray()));
      }
      return y.toArray();
    }
  }

  @Test
  void deviceArrays() {
    assertThat(accumulate(new float[] {1, 3})).containsExactly(2000, 6000);
  }

  @Test
  void randomNumbers() {
    float[] noise = new float[3];
    long seed = 7;
    Gpu.forEach(noise.length, i -> noise[i] = new Philox(seed, i).nextGaussianFloat());
    assertThat(noise[2])
        .isCloseTo(new Philox(seed, 2).nextGaussianFloat(), Percentage.withPercentage(0.01));
  }

  private static float withoutDoubles(float f) {
    return (float) Math.exp(f)
        + (float) Math.pow(f, 1.5)
        + (float) Math.sqrt(f)
        + (float) (f * 0.5)
        + (int) Math.floor(f)
        + (f < 0.1 ? 1 : 0);
  }

  @Test
  void numbers() {
    float[] x = {2.5f};
    Gpu.forEach(x.length, i -> x[i] = withoutDoubles(x[i]));
    assertThat(x[0]).isCloseTo(withoutDoubles(2.5f), Percentage.withPercentage(0.001));
  }

  @Kernel
  static float[] statistics(float[] x) {
    @Reduce float sum = 0;
    @Reduce float best = Float.NEGATIVE_INFINITY;
    @Reduce int bestAt = -1;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
      if (x[i] > best) {
        best = x[i];
        bestAt = i;
      }
    }
    return new float[] {sum, best, bestAt};
  }

  @Kernel
  static void multiply(float[] a, float[] x, float[] y, int rows, int columns) {
    for (@Parallel int row = 0; row < rows; row++) {
      @Reduce float sum = 0;
      for (int k = 0; k < columns; k++) sum += a[row * columns + k] * x[k];
      y[row] = sum;
    }
  }

  static void histogram(byte[] pixels, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < pixels.length; i++) bins[pixels[i] & 255]++;
  }

  @Test
  void reductions() {
    assertThat(Gpu.launch(ExcerptsTest::statistics, new float[] {1, 5, 2}))
        .containsExactly(8, 5, 1);
    float[] y = new float[2];
    Gpu.launch(ExcerptsTest::multiply, new float[] {1, 2, 3, 4}, new float[] {1, 10}, y, 2, 2);
    assertThat(y).containsExactly(21, 43);
    int[] bins = new int[2];
    Gpu.launch(ExcerptsTest::histogram, new byte[] {1, 0, 1}, bins);
    assertThat(bins).containsExactly(1, 2);
  }

  static final class Kernels {
    @Kernel(localSize = 128)
    static void blockSums(Grid g, IntArray in, IntArray out) {
      int[] partial = g.sharedInts(1);
      Subgroup s = g.subgroup();
      int sum = s.reduce(Op.ADD, g.x() < in.length() ? in.get(g.x()) : 0);
      if (s.elect()) Atomic.add(partial, 0, sum);
      g.barrier();
      if (g.localX() == 0) out.set(g.groupX(), partial[0]);
    }
  }

  @Test
  void blockSums() {
    int blocks = 2;
    try (IntArray in = Gpu.ints(IntStream.range(0, 130).toArray());
        IntArray out = Gpu.ints(blocks)) {
      Gpu.launch(Kernels::blockSums, Grid.groups(blocks), in, out);
      assertThat(out.toArray()).containsExactly(8128, 257);
    }
  }

  static void returnsEarly(Grid g, int[] t, int n) {
    for (int d = g.localSizeX() / 2; d > 0; d /= 2) {
      g.barrier();
      if (g.localX() < d) t[g.localX()] += t[g.localX() + d];
    }
    if (g.x() >= n) return;
    g.barrier();
  }

  @Test
  void aBarrierAfterAReturnIsRefused() {
    assertThatThrownBy(
            () -> Gpu.launch(ExcerptsTest::returnsEarly, Grid.groups(1), new int[128], 5))
        .hasMessageContaining("MERAPI060");
  }

  /** Lanes leave its loops at different times. */
  static final class Walk {
    int v;
    boolean done;

    void step() {
      done = --v <= 0;
    }

    @SuppressWarnings("ReturnAtTheEndOfVoidFunction")
    void meetAfter(Subgroup s) {
      do {
        step();
      } while (!done);
      s.reduce(Op.ADD, v);
      return;
    }

    void meetInside(Subgroup s) {
      while (true) {
        step();
        if (done) {
          s.reduce(Op.ADD, v);
          return;
        }
      }
    }
  }

  private static Walk walk(Grid g) {
    Walk walk = new Walk();
    walk.v = g.x();
    return walk;
  }

  @Test
  void lanesThatMayMeetInTwoWaysAreRefused() {
    assumeTrue(Gpu.device().subgroupSize() > 1, "a subgroup of one lane cannot part");
    assertThatThrownBy(
            () ->
                Gpu.launch(
                    (Grid g) -> {
                      walk(g).meetAfter(g.subgroup());
                    },
                    Grid.groups(1)))
        .hasMessageContaining("MERAPI065");
    assertThatThrownBy(
            () ->
                Gpu.launch(
                    (Grid g) -> {
                      walk(g).meetInside(g.subgroup());
                    },
                    Grid.groups(1)))
        .hasMessageContaining("MERAPI065");
  }

  @Kernel(localSize = 1)
  static void lastGroupSums(Grid g, float[] partial, int[] done, float[] total) {
    float sum = g.x();
    partial[g.groupX()] = sum;
    Atomic.releaseFence();
    if (Atomic.add(done, 0, 1) == g.groupCountX() - 1) {
      Atomic.acquireFence();
      for (float value : partial) total[0] += value;
    }
  }

  @Test
  void fences() {
    float[] total = new float[1];
    Gpu.launch(ExcerptsTest::lastGroupSums, Grid.groups(5), new float[5], new int[1], total);
    assertThat(total).containsExactly(10);
  }

  static void tile(Grid g, HalfArray a, HalfArray b, float[] c, int n, int row, int column) {
    Subgroup s = g.subgroup();
    MatrixShape shape = s.matrixShape(MatrixShape.Input.HALF);
    Factor left = s.leftMatrix(shape), right = s.rightMatrix(shape);
    FloatMatrix sum = s.floatMatrix(shape);
    for (int k = 0; k < n; k += shape.k()) {
      left.load(a, row * n + k, n, Layout.ROW_MAJOR);
      right.load(b, k * n + column, n, Layout.ROW_MAJOR);
      sum.multiplyAdd(left, right);
    }
    sum.map(value -> Math.max(value, 0));
    sum.store(c, row * n + column, n, Layout.ROW_MAJOR);
  }

  @Test
  void cooperativeMatrices() {
    float[] c = new float[256];
    try (HalfArray a = Gpu.halves(filled(256, 2));
        HalfArray b = Gpu.halves(filled(256, 3))) {
      Gpu.launch(
          ExcerptsTest::tile,
          Grid.groups(1).localSize(Gpu.device().subgroupSize()),
          a,
          b,
          c,
          16,
          0,
          0);
    }
    assertThat(c[0]).isEqualTo(96);
  }
}
