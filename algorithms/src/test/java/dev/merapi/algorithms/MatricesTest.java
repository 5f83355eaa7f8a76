package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatricesTest {
  private final Random random = new Random(1);

  /** Small whole numbers, whose sums are exact in any order and as halves. */
  private float[] matrix(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextInt(-4, 5);
    }
    return values;
  }

  private static float[] expected(float[] a, float[] b, Product p) {
    float[] c = new float[p.batches() * p.m() * p.n()];
    for (int at = 0; at < c.length; at++) {
      int batch = at / (p.m() * p.n());
      int i = at / p.n() % p.m();
      int j = at % p.n();
      for (int k = 0; k < p.k(); k++) {
        c[at] +=
            a[batch * p.m() * p.k() + (p.aTransposed() ? k * p.m() + i : i * p.k() + k)]
                * b[batch * p.k() * p.n() + (p.bTransposed() ? j * p.k() + k : k * p.n() + j)];
      }
    }
    return c;
  }

  @ParameterizedTest
  @CsvSource({
    "33, 17, 21, false, false, 1",
    "5, 7, 0, false, false, 1",
    "0, 7, 3, false, false, 1",
    "19, 21, 9, true, true, 3",
    "37, 1, 301, false, false, 2",
    "1, 37, 45, false, false, 2",
    "45, 1, 37, true, false, 2",
    "1, 37, 45, false, true, 2",
    "2, 3, 1500, false, true, 1",
    "8, 130, 2100, true, false, 2"
  })
  void multipliesAnyShape(
      int m, int n, int k, boolean aTransposed, boolean bTransposed, int batches) {
    Product product = new Product(m, n, k, aTransposed, bTransposed, batches);
    float[] a = matrix(batches * m * k);
    float[] b = matrix(batches * k * n);
    float[] c = matrix(batches * m * n);
    Matrices.multiply(a, b, c, product);
    assertThat(c).containsExactly(expected(a, b, product), within(0f));
  }

  /** On matrix hardware: padded operands, a ragged last strip, a sum in parts, and a vector. */
  @ParameterizedTest
  @CsvSource({
    "13, 37, 45, false, false, 2",
    "16, 8, 40, true, true, 3",
    "7, 12, 2104, false, true, 1",
    "19, 1, 23, false, false, 1",
    "19, 23, 0, false, false, 1"
  })
  void multipliesHalvesIntoAnOddSlice(
      int m, int n, int k, boolean aTransposed, boolean bTransposed, int batches) {
    Product product = new Product(m, n, k, aTransposed, bTransposed, batches);
    float[] a = matrix(batches * m * k);
    float[] b = matrix(batches * k * n);
    float[] around = matrix(batches * m * n + 2);
    try (HalfArray left = Gpu.halves(a);
        HalfArray right = Gpu.halves(b);
        FloatArray c = Gpu.floats(around)) {
      Matrices.multiply(left, right, c.slice(1, c.length()), product);
      System.arraycopy(expected(a, b, product), 0, around, 1, around.length - 2);
      assertThat(c.toArray()).containsExactly(around, within(0f));
    }
  }

  @Test
  void multipliesHalvesInTheLargestTiles() {
    assumeTrue(
        Gpu.device().kind() == Device.Kind.GPU, "a software driver is slow to compile these tiles");
    multipliesHalvesIntoAnOddSlice(65, 72, 16, false, false, 128);
  }

  @Test
  void multipliesAndTransposesDeviceArraysOfDoubles() {
    try (DoubleArray a = Gpu.doubles(new double[] {1, 2, 3, 4, 5, 1e-12});
        DoubleArray transposed = Gpu.doubles(6);
        DoubleArray c = Gpu.doubles(4)) {
      Matrices.transpose(a, transposed, 2, 3);
      assertThat(transposed.toArray()).containsExactly(1, 4, 2, 5, 3, 1e-12);
      Matrices.multiply(a, transposed, c, 2, 2, 3);
      assertThat(c.toArray())
          .containsExactly(new double[] {14, 14 + 3e-12, 14 + 3e-12, 41}, within(1e-14));
    }
  }

  @Test
  void multipliesInsideAKernel() {
    double[] a = {1, 2, 3, 4, 5, 6};
    double[] y = new double[3];
    Gpu.launch(
        () -> {
          double[] transposed = new double[6];
          Matrices.transpose(a, transposed, 2, 3);
          Matrices.multiplyVector(transposed, new double[] {1, 10}, y, 3, 2);
        });
    assertThat(y).containsExactly(41, 52, 63);
  }

  @Test
  void multipliesAndTransposesPlainHalves() {
    float[] values = matrix(16 * 9);
    short[] a = new short[values.length];
    for (int i = 0; i < a.length; i++) {
      a[i] = Half.fromFloat(values[i]);
    }
    short[] transposed = new short[a.length];
    Matrices.transpose(a, transposed, 9, 16);
    float[] c = new float[9 * 9];
    Matrices.multiply(a, transposed, c, 9, 9, 16);
    assertThat(c)
        .containsExactly(
            expected(values, values, Product.of(9, 9, 16).withBTransposed()), within(0f));
  }

  @Kernel
  static void squareRepeatedly(float[] a, Product product, int times) {
    float[] square = new float[a.length];
    for (int time = 0; time < times; time++) {
      Matrices.multiply(a, a, square, product);
      for (@Parallel int i = 0; i < a.length; i++) a[i] = square[i] % 5;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void takesItsShapeAtLaunchInsideAKernelOfManyLoops(boolean aTransposed) {
    Product product = new Product(13, 13, 13, aTransposed, false, 1);
    float[] a = matrix(13 * 13);
    float[] expected = a.clone();
    for (int time = 0; time < 2; time++) {
      expected = expected(expected, expected, product);
      for (int i = 0; i < a.length; i++) expected[i] %= 5;
    }
    Gpu.launch(MatricesTest::squareRepeatedly, a, product, 2);
    assertThat(a).containsExactly(expected, within(0f));
  }

  @Test
  void namesAShapeThatDoesNotFit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matrices.multiply(new float[6], new float[11], new float[8], 2, 4, 3))
        .withMessage("b has 11 elements, so it cannot hold 1 x 3 x 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Product.of(2, -1, 3))
        .withMessageContaining("n -1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matrices.transpose(new float[6], new float[5], 2, 3))
        .withMessage("to has 5 elements, so it cannot hold 1 x 3 x 2");
  }

  @Test
  void refusesAResultThatOverlapsAnOperand() {
    float[] plain = new float[4];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Matrices.multiply(plain, new float[4], plain, 2, 2, 2));
    try (FloatArray all = Gpu.floats(8)) {
      FloatArray a = all.slice(0, 4);
      FloatArray c = all.slice(3, 7);
      assertThatIllegalArgumentException().isThrownBy(() -> Matrices.multiply(a, a, c, 2, 2, 2));
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  Gpu.launch(
                      () -> Matrices.multiply(a.asArray(), a.asArray(), c.asArray(), 2, 2, 2)))
          .withMessageContaining("overlaps");
      Matrices.multiply(a, a, all.slice(4, 8), 2, 2, 2);
    }
  }
}
