package dev.merapi.translator.numerics.library;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** Runs the arithmetic for devices without doubles on the JVM, and compares it with the JVM's. */
class SoftwareDoublesTest {
  private static final int SAMPLES = 30 * Integer.getInteger("samples", 10_000);

  private static final double[] EDGES =
      DoubleStream.of(0, Double.MIN_NORMAL, 0x1p-537, 0x1p-53, 0.5, 1, 1.5, 2, 4, 0x1p512, 0x1p1023)
          .flatMap(x -> DoubleStream.of(x, Math.nextDown(x), Math.nextUp(x)))
          .flatMap(x -> DoubleStream.of(x, -x))
          .toArray();

  private static final double[] LARGEST = {Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void edges() {
    double[] all =
        DoubleStream.concat(
                DoubleStream.of(EDGES),
                DoubleStream.of(LARGEST).flatMap(x -> DoubleStream.of(x, -x)))
            .toArray();
    for (double a : all) {
      for (double b : all) {
        for (double c : all) {
          check(a, b, c);
        }
      }
    }
  }

  @Test
  void randomOperands() {
    for (int i = 0; i < SAMPLES; i++) {
      double a = any();
      double b = random.nextBoolean() ? any() : like(a);
      double product = random.nextBoolean() ? a * b : like(a * b);
      check(a, b, random.nextInt(4) == 0 ? any() : -product);
    }
  }

  /** The estimates are worst, and the last correction closest, next to exact results. */
  @Test
  void quotientsAndRootsThatAreNearlyExact() {
    for (int i = 0; i < SAMPLES; i++) {
      double a = withExponent(random.nextInt(-2, 3));
      double b = withExponent(0);
      check(nudged(a * b), b, 0);
      check(nudged(a * a), a, 0);
    }
  }

  @Test
  void widening() {
    int[] edges = {0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 23, 0x7f80_0000, -1 << 23};
    for (int i = 0; i < SAMPLES; i++) {
      int n = i < edges.length ? edges[i] : random.nextInt() >> random.nextInt(Integer.SIZE);
      float x = Float.intBitsToFloat(n);
      expect("int", n, SoftwareDoubles.widen(n), n, 0, 0);
      expect("float", x, SoftwareDoubles.widen(x), x, 0, 0);
    }
  }

  private static void check(double a, double b, double c) {
    expect("add", a + b, SoftwareDoubles.add(a, b), a, b, c);
    expect("multiply", a * b, SoftwareDoubles.multiply(a, b), a, b, c);
    expect("fma", Math.fma(a, b, c), SoftwareDoubles.fma(a, b, c), a, b, c);
    expect("divide", a / b, SoftwareQuotients.divide(a, b), a, b, c);
    expect("sqrt", Math.sqrt(a), SoftwareQuotients.sqrt(a), a, b, c);
    expect("min", Math.min(a, b), SoftwareDoubles.min(a, b), a, b, c);
    expect("max", Math.max(a, b), SoftwareDoubles.max(a, b), a, b, c);
    expect("equal", a == b ? 1 : 0, SoftwareDoubles.equal(a, b), a, b, c);
    expect("less", a < b ? 1 : 0, SoftwareDoubles.less(a, b), a, b, c);
    expect("lessOrEqual", a <= b ? 1 : 0, SoftwareDoubles.lessOrEqual(a, b), a, b, c);
  }

  private static void expect(
      String name, double expected, double actual, double a, double b, double c) {
    if (Double.compare(expected, actual) != 0) {
      fail(String.format("%s(%a, %a, %a) is %a, not %a", name, a, b, c, actual, expected));
    }
  }

  /** Exponents crowd where results leave the normal range. */
  private double any() {
    int[] centres = {-1050, -1022, -520, 0, 0, 511, 1000, random.nextInt(-1074, 1024)};
    return withExponent(centres[random.nextInt(centres.length)] + random.nextInt(-24, 25));
  }

  /** A number that overlaps x in a sum, or all but cancels it. */
  private double like(double x) {
    return random.nextBoolean()
        ? withExponent(Math.getExponent(x) + random.nextInt(-70, 71))
        : -Double.longBitsToDouble(
            Double.doubleToLongBits(x) ^ (fraction() >>> random.nextInt(53)));
  }

  private double withExponent(int exponent) {
    double x = Math.scalb(1 + fraction() * 0x1p-52, exponent);
    return random.nextBoolean() ? x : -x;
  }

  /** Runs of zeros and of ones make ties and carries. */
  private long fraction() {
    long bits = random.nextLong();
    int run = random.nextInt(53);
    long pattern =
        random.nextInt(3) == 0 ? bits : random.nextBoolean() ? bits << run : bits >>> (12 + run);
    return (random.nextBoolean() ? pattern : ~pattern) & ((1L << 52) - 1);
  }

  private double nudged(double x) {
    return x + random.nextInt(-2, 3) * Math.ulp(x);
  }
}
