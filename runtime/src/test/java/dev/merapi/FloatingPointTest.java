package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.fail;

import dev.merapi.kernel.Parallel;
import java.io.Serializable;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** Floating-point arithmetic and {@link Math} on the device, against the JVM. */
class FloatingPointTest {
  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    1e-10,
    0.49999997f,
    0.49999999999999994,
    0.5,
    1,
    1.0000001f,
    1.5,
    2.5,
    3,
    88.8,
    100,
    300.7f,
    709.9,
    4097,
    0x1p23 + 1,
    0x1p31,
    3e9,
    0x1p52 + 1,
    0x1p63,
    1e22,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  /** Room for the results of one pair of operands. */
  private static final int ROW = 32;

  private static final int COUNT = 4 * EDGES.length * EDGES.length + 3000;
  private static final double[] X = operands(2 * EDGES.length);
  private static final double[] Y = operands(1);

  interface OnDoubles extends Serializable {
    void compute(double x, double y, double[] out, int at);
  }

  interface OnFloats extends Serializable {
    void compute(float x, float y, float[] out, int at);
  }

  @Test
  void theMagnitudeOfAnInfiniteConstantKeepsItsSign() {
    float[] values = {1, 2, -3};
    Oracle.check(
        Call.forEach(
            values.length,
            i -> values[i] -= values[i] > 1 ? 1 : Math.abs(Float.NEGATIVE_INFINITY - values[i])));
  }

  @Test
  void aMinimumThatFoldsToNanIsTheSameInEachBranch() {
    float[] in = Numbers.floats(64);
    float[] out = new float[64];
    Oracle.check(
        Call.forEach(
            62,
            i -> {
              if (in[i] > 0) out[i] = Math.min(Math.min(Float.NaN, in[i + 1]), in[i + 2]);
              else out[i] = -Math.max(Math.max(Float.NaN, in[i + 2]), in[i + 1]) + 1;
            }));
  }

  @Test
  void floatArithmeticIsExact() {
    checkFloats(
        0,
        (x, y, out, at) -> {
          out[at++] = x + y;
          out[at++] = x - y;
          out[at++] = x * y;
          out[at++] = x / y;
          out[at++] = x % y;
          out[at++] = x / 3;
          out[at++] = x / 4;
          out[at++] = 1 / y;
          out[at++] = (float) Math.sqrt(x);
          out[at++] = 1 / (float) Math.sqrt(x);
          out[at++] = y / (float) Math.sqrt(x);
          out[at++] = Math.fma(x, y, -Math.nextUp(x * y));
          out[at++] = Math.fma(x, y, x);
          out[at++] = x * x - 16785408f;
          out[at++] = (float) Math.IEEEremainder(x, y);
          out[at++] = (float) (x * 0.5);
          out[at++] = (float) Math.pow(x, 2);
          out[at] = x + 1 - 1;
        });
  }

  @Test
  void aDivisorThatIsUsedOftenStillDividesExactly() {
    checkFloats(
        0,
        (x, y, out, at) -> {
          for (int i = 0; i < 20; i++) {
            out[at + i] = (i == 0 ? x : i) / y;
          }
        });
  }

  @Test
  void doubleArithmeticIsExact() {
    checkDoubles(
        0,
        (x, y, out, at) -> {
          out[at++] = x + y;
          out[at++] = x * y;
          out[at++] = x / y;
          out[at++] = x % y;
          out[at++] = x / 3;
          out[at++] = 1 / y;
          out[at++] = Math.sqrt(x);
          out[at++] = 1 / StrictMath.sqrt(x);
          out[at++] = Math.fma(x, y, -Math.nextUp(x * y));
          out[at++] = Math.fma(x, y, x);
          out[at++] = x * y - 1;
          out[at++] = 3 / y;
          out[at] = Math.IEEEremainder(x, y);
        });
  }

  @Test
  void floatConstantsAreNotFoldedAway() {
    checkFloats(
        0,
        (x, y, out, at) -> {
          out[at++] = x + 0f;
          out[at++] = x - 0f;
          out[at++] = 0f - x;
          out[at++] = x * 0f;
          out[at++] = x * -0f;
          out[at++] = x / 0f;
          out[at++] = 0f / x;
          out[at++] = x * 1.0000001f;
          out[at++] = Math.fma(x, y, 0f);
          out[at++] = Math.fma(6f, 9.3f, x);
          out[at] = Math.fma(x, 0f, y);
        });
  }

  @Test
  void doubleConstantsAreNotFoldedAway() {
    checkDoubles(
        0,
        (x, y, out, at) -> {
          out[at++] = x + 0.0;
          out[at++] = 0.0 - x;
          out[at++] = x * 0.0;
          out[at++] = x / 0.0;
          out[at] = 0.0 / x;
        });
  }

  @Test
  void floatSignsAndOrderAreJavas() {
    checkFloats(
        0,
        (x, y, out, at) -> {
          out[at++] = -x;
          out[at++] = Math.abs(x);
          out[at++] = -Math.abs(x) * y;
          out[at++] = Math.min(x, y);
          out[at++] = Math.max(x, y);
          out[at++] = Math.max(x, 0f);
          out[at++] = Math.max(x, -0f);
          out[at++] = Math.min(0f, x);
          out[at++] = Math.min(-0f, x);
          out[at++] = Math.min(Math.max(x, 0f), 1f);
          out[at++] = Math.max(Math.min(x, -y), Math.min(y * 2, Math.max(x * y, y)));
          out[at++] = x < y ? x : y;
          out[at++] = x > 0 ? x : 0;
          out[at++] = StrictMath.copySign(x, y);
          out[at++] = Math.signum(x);
          out[at++] = (x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0);
          out[at++] =
              (x == y ? 1 : 0) + (x != y ? 2 : 0) + (!(x < y) ? 4 : 0) + (!(x >= y) ? 8 : 0);
          out[at++] =
              (x < 1e-10 ? 1 : 0)
                  + (x <= 300.7 ? 2 : 0)
                  + (x > 88.8 ? 4 : 0)
                  + (x >= 709.9 ? 8 : 0);
          out[at++] = Float.compare(x, y);
          out[at++] =
              (Float.isNaN(x) ? 1 : 0)
                  + (Float.isInfinite(x) ? 2 : 0)
                  + (Float.isFinite(x) ? 4 : 0);
          out[at++] = Float.floatToIntBits(x / y) >> 12;
          out[at++] = Math.ulp(x);
          out[at++] = Math.nextUp(x);
          out[at++] = Math.nextDown(x);
          out[at++] = Math.nextAfter(x, y);
          out[at++] = Math.getExponent(x);
          out[at] = Math.scalb(x, (int) y);
        });
  }

  @Test
  void doubleSignsAndOrderAreJavas() {
    checkDoubles(
        0,
        (x, y, out, at) -> {
          out[at++] = -x;
          out[at++] = Math.abs(x);
          out[at++] = Math.min(x, y);
          out[at++] = Math.max(x, y);
          out[at++] = Math.max(x, 0);
          out[at++] = StrictMath.copySign(x, y);
          out[at++] = Math.signum(x);
          out[at++] = (x < y ? 1 : 0) + (x == y ? 2 : 0) + (!(x > y) ? 4 : 0) + (x != y ? 8 : 0);
          out[at++] = Double.compare(x, y);
          out[at++] = Double.hashCode(x * y);
          out[at++] = Math.ulp(x);
          out[at++] = Math.nextUp(x);
          out[at++] = Math.nextAfter(x, y);
          out[at++] = Math.getExponent(x);
          out[at++] = Math.scalb(x, (int) y);
          out[at++] = Math.toRadians(x);
          out[at] = Math.toDegrees(x);
        });
  }

  @Test
  void floatRoundingAndConversionsAreJavas() {
    checkFloats(
        0,
        (x, y, out, at) -> {
          int bits = Float.floatToIntBits(x);
          out[at++] = (float) Math.floor(x);
          out[at++] = (float) Math.ceil(x);
          out[at++] = (float) Math.rint(x);
          out[at++] = Math.round(x) % 1000003;
          out[at++] = (int) Math.floor(x) % 1000003;
          out[at++] = (int) x % 1000003;
          out[at++] = (long) x % 1000003;
          out[at++] = (byte) x;
          out[at++] = (float) bits;
          out[at++] = (int) (float) bits - bits;
          out[at++] = (float) ((long) bits << (int) y);
          out[at] = (float) ((1L << 60) + (1L << 36) + (bits & 1));
        });
  }

  @Test
  void doubleRoundingAndConversionsAreJavas() {
    checkDoubles(
        0,
        (x, y, out, at) -> {
          long bits = Double.doubleToLongBits(x) >> (int) y;
          out[at++] = (float) x;
          out[at++] = Math.floor(x);
          out[at++] = Math.ceil(x);
          out[at++] = Math.rint(x);
          out[at++] = Math.round(x) % 1000003;
          out[at++] = (int) x;
          out[at++] = (long) x % 1000003;
          out[at++] = (char) x;
          out[at++] = (float) (int) bits;
          out[at++] = (float) bits;
          out[at++] = (double) bits;
          out[at++] = (float) (double) bits;
          out[at] = (float) ((1L << 60) + (1L << 36) + (bits & 1));
        });
  }

  @Test
  void floatExponentialsAreWithinAnUlp() {
    checkFloats(
        1,
        (x, y, out, at) -> {
          out[at++] = (float) Math.exp(x);
          out[at++] = (float) Math.expm1(x);
          out[at++] = (float) Math.tanh(x);
          out[at++] = (float) Math.log(x);
          out[at++] = (float) Math.log10(x);
          out[at++] = (float) Math.log1p(x);
          out[at++] = (float) Math.pow(x, y);
          out[at++] = (float) Math.cbrt(x);
          out[at] = (float) Math.hypot(x, y);
        });
  }

  @Test
  void floatAnglesAreWithinAnUlp() {
    checkFloats(
        1,
        (x, y, out, at) -> {
          out[at++] = (float) Math.sin(x);
          out[at++] = (float) Math.cos(x);
          out[at++] = (float) Math.tan(x);
          out[at++] = (float) Math.asin(x);
          out[at++] = (float) Math.acos(x);
          out[at++] = (float) Math.atan(x);
          out[at] = (float) Math.atan2(x, y);
        });
  }

  @Test
  void doubleExponentialsAreWithinAnUlp() {
    checkDoubles(
        1,
        (x, y, out, at) -> {
          out[at++] = Math.exp(x);
          out[at++] = Math.expm1(x);
          out[at++] = Math.log(x);
          out[at++] = Math.log1p(x);
          out[at++] = Math.pow(x, y);
          out[at++] = Math.cbrt(x);
          out[at] = Math.hypot(x, y);
        });
  }

  @Test
  void doubleAnglesAreWithinAnUlp() {
    checkDoubles(
        1,
        (x, y, out, at) -> {
          out[at++] = Math.sin(x);
          out[at++] = Math.cos(x);
          out[at++] = Math.tan(x);
          out[at++] = Math.asin(x);
          out[at++] = Math.acos(x);
          out[at++] = Math.atan(x);
          out[at] = Math.atan2(x, y);
        });
  }

  @Test
  void functionsThatTheJvmComputesMoreLooselyAgreeToThreeUlps() {
    checkDoubles(
        3,
        (x, y, out, at) -> {
          out[at++] = Math.log10(x);
          out[at++] = Math.sinh(x);
          out[at++] = Math.cosh(x);
          out[at] = Math.tanh(x);
        });
  }

  @Test
  void theRootOfASquareIsExact() {
    int[] roots = new int[4097];
    Oracle.check(
        Call.forEach(roots.length, k -> roots[k] = (int) (float) Math.sqrt((float) (k * k))));
  }

  @Test
  void fastMathIsApproximate() {
    float[] x = {0.01f, 0.3f, 1, 2.5f, 7};
    float[] out = new float[8 * x.length];
    Gpu.device()
        .run(
            Call.forEach(
                    x.length,
                    i -> {
                      out[8 * i] = (float) (1 / Math.sqrt(x[i]) + 0.1 * x[i] / 3);
                      out[8 * i + 1] = (float) Math.exp(-0.5 * x[i]);
                      out[8 * i + 2] = (float) (Math.log(x[i]) + Math.log10(x[i]));
                      out[8 * i + 3] = (float) (Math.sin(x[i]) + Math.cos(x[i]) + Math.tan(x[i]));
                      out[8 * i + 4] = (float) (Math.pow(-x[i], 3) + Math.pow(x[i], 0.3));
                      out[8 * i + 5] = (float) Math.pow(-x[i], Math.ceil(x[i] / 3));
                      out[8 * i + 6] = (float) Math.tanh(x[i]);
                      out[8 * i + 7] = (float) Math.hypot(x[i], Math.max(x[i], 2));
                    })
                .fastMath());
    DoubleUnaryOperator[] expected = {
      v -> 1 / Math.sqrt(v) + 0.1 * v / 3,
      v -> Math.exp(-0.5 * v),
      v -> Math.log(v) + Math.log10(v),
      v -> Math.sin(v) + Math.cos(v) + Math.tan(v),
      v -> Math.pow(-v, 3) + Math.pow(v, 0.3),
      v -> Math.pow(-v, Math.ceil(v / 3)),
      Math::tanh,
      v -> Math.hypot(v, Math.max(v, 2))
    };
    for (int i = 0; i < out.length; i++) {
      assertThat((double) out[i])
          .as("result %d", i)
          .isCloseTo(expected[i % 8].applyAsDouble(x[i / 8]), within(2e-3));
    }
  }

  static void mapFloats(OnFloats body, float[] x, float[] y, float[] out) {
    for (@Parallel int i = 0; i < x.length; i++) {
      body.compute(x[i], y[i], out, ROW * i);
    }
  }

  static void mapDoubles(OnDoubles body, double[] x, double[] y, double[] out) {
    for (@Parallel int i = 0; i < x.length; i++) {
      body.compute(x[i], y[i], out, ROW * i);
    }
  }

  private static void checkFloats(int ulps, OnFloats body) {
    float[] x = new float[COUNT];
    float[] y = new float[COUNT];
    for (int i = 0; i < COUNT; i++) {
      x[i] = (float) X[i];
      y[i] = (float) Y[i];
    }
    float[] expected = new float[ROW * COUNT];
    mapFloats(body, x, y, expected);
    for (int launch = 0; launch < 2; launch++) {
      float[] actual = new float[ROW * COUNT];
      Gpu.launch(FloatingPointTest::mapFloats, body, x, y, actual);
      for (int i = 0; i < actual.length; i++) {
        compare(i, x[i / ROW], y[i / ROW], expected[i], actual[i], ulps * Math.ulp(expected[i]));
      }
    }
  }

  private static void checkDoubles(int ulps, OnDoubles body) {
    double[] expected = new double[ROW * COUNT];
    mapDoubles(body, X, Y, expected);
    for (int launch = 0; launch < 2; launch++) {
      double[] actual = new double[ROW * COUNT];
      Gpu.launch(FloatingPointTest::mapDoubles, body, X, Y, actual);
      for (int i = 0; i < actual.length; i++) {
        compare(i, X[i / ROW], Y[i / ROW], expected[i], actual[i], ulps * Math.ulp(expected[i]));
      }
    }
  }

  private static void compare(
      int index, double x, double y, double expected, double actual, double tolerance) {
    boolean close =
        expected != 0 && Double.isFinite(expected) && Math.abs(actual - expected) <= tolerance;
    if (close || Double.compare(expected, actual) == 0) {
      return;
    }
    boolean mayFlush = isTiny(x) || isTiny(y) || isTiny(expected) || isTiny(x * y) || isTiny(x / y);
    if (!mayFlush || Gpu.device().keepsSubnormals()) {
      fail("result " + index % ROW + " of " + x + ", " + y + " is " + actual + ", not " + expected);
    }
  }

  /** Whether a number is subnormal as a double, or as a float. */
  private static boolean isTiny(double x) {
    double size = Math.abs(x);
    return size > 0 && (size < Double.MIN_NORMAL || (size > 0x1p-151 && size <= Float.MIN_NORMAL));
  }

  /**
   * Each edge of either sign, repeated so that two such arrays hold every pair, then random
   * numbers.
   */
  private static double[] operands(int repeats) {
    SplittableRandom random = new SplittableRandom(repeats);
    double[] operands = new double[COUNT];
    for (int i = 0; i < COUNT; i++) {
      int edge = i / repeats % (2 * EDGES.length);
      operands[i] =
          i < 4 * EDGES.length * EDGES.length
              ? EDGES[edge / 2] * (edge % 2 == 0 ? 1 : -1)
              : switch (i % 4) {
                case 0 -> Double.longBitsToDouble(random.nextLong());
                case 1 -> Float.intBitsToFloat(random.nextInt());
                default -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-2, 9));
              };
    }
    return operands;
  }
}
