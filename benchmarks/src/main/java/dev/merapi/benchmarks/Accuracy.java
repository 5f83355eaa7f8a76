package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.Serializable;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * Measures the errors of {@link Math} on the default device, and exits with 1 if one is beyond
 * Java's bound. Each float form is tried on every float, against the double form on the device; a
 * second argument is derived from the first. Each double form is sampled against {@link
 * StrictMath}. An argument n tries only every n-th float, for a slow device.
 */
public final class Accuracy {
  private static final int SAMPLES = 1 << 20;
  private static final int FLOATS_PER_ITERATION = 64;

  /** Errors are counted in these parts of an ulp, and capped so that they fit an int. */
  private static final int PARTS = 10_000;

  private static final int CAP = 99 * PARTS;

  /** A function that a kernel can take. */
  interface Formula extends DoubleBinaryOperator, Serializable {}

  /** A function, with Java's bound for it in ulps: one half where it is correctly rounded. */
  record Case(String name, double bound, Formula formula, DoubleBinaryOperator reference) {
    static Case exact(String name, Formula formula) {
      return new Case(name, 0.5, formula, formula);
    }
  }

  static final List<Case> CASES =
      List.of(
          Case.exact("x / y", (x, y) -> x / y),
          Case.exact("x / 3", (x, y) -> x / 3),
          Case.exact("1 / x", (x, y) -> 1 / x),
          Case.exact("x % y", (x, y) -> x % y),
          Case.exact("sqrt", (x, y) -> Math.sqrt(x)),
          Case.exact("1 / sqrt", (x, y) -> 1.0 / (float) Math.sqrt(x)),
          Case.exact("floor", (x, y) -> Math.floor(x)),
          Case.exact("rint", (x, y) -> Math.rint(x)),
          new Case("exp", 1, (x, y) -> Math.exp(x), (x, y) -> StrictMath.exp(x)),
          new Case("expm1", 1, (x, y) -> Math.expm1(x), (x, y) -> StrictMath.expm1(x)),
          new Case("log", 1, (x, y) -> Math.log(x), (x, y) -> StrictMath.log(x)),
          new Case("log10", 1, (x, y) -> Math.log10(x), (x, y) -> StrictMath.log10(x)),
          new Case("log1p", 1, (x, y) -> Math.log1p(x), (x, y) -> StrictMath.log1p(x)),
          new Case("pow", 1, Math::pow, StrictMath::pow),
          new Case("cbrt", 1, (x, y) -> Math.cbrt(x), (x, y) -> StrictMath.cbrt(x)),
          new Case("hypot", 1, Math::hypot, StrictMath::hypot),
          new Case("sin", 1, (x, y) -> Math.sin(x), (x, y) -> StrictMath.sin(x)),
          new Case("cos", 1, (x, y) -> Math.cos(x), (x, y) -> StrictMath.cos(x)),
          new Case("tan", 1, (x, y) -> Math.tan(x), (x, y) -> StrictMath.tan(x)),
          new Case("asin", 1, (x, y) -> Math.asin(x), (x, y) -> StrictMath.asin(x)),
          new Case("acos", 1, (x, y) -> Math.acos(x), (x, y) -> StrictMath.acos(x)),
          new Case("atan", 1, (x, y) -> Math.atan(x), (x, y) -> StrictMath.atan(x)),
          new Case("atan2", 2, Math::atan2, StrictMath::atan2),
          new Case("sinh", 2.5, (x, y) -> Math.sinh(x), (x, y) -> StrictMath.sinh(x)),
          new Case("cosh", 2.5, (x, y) -> Math.cosh(x), (x, y) -> StrictMath.cosh(x)),
          new Case("tanh", 2.5, (x, y) -> Math.tanh(x), (x, y) -> StrictMath.tanh(x)));

  private Accuracy() {}

  public static void main(String[] arguments) {
    int stride = arguments.length == 0 ? 1 : Integer.parseInt(arguments[0]);
    boolean flushes = !Gpu.device().keepsSubnormals();
    System.out.println(Gpu.device() + (flushes ? ", leaving out what it may flush" : ""));
    System.out.println(
        "function  bound  float: ulps, at               double: ulps from StrictMath");
    boolean allWithin = true;
    for (Case tried : CASES) {
      boolean exact = tried.bound == 0.5;
      long worst = Gpu.launch(Accuracy::worstOfFloats, tried.formula, stride, flushes && exact);
      double ofFloats = (double) (worst >>> 32) / PARTS;
      double ofDoubles = worstOfDoubles(tried, flushes && exact);
      // StrictMath has an error of its own, which is above one ulp for log10.
      double allowed = exact ? 0 : tried.name.equals("log10") ? 2 : Math.ceil(tried.bound);
      boolean within = ofFloats <= tried.bound && ofDoubles <= allowed;
      allWithin &= within;
      System.out.printf(
          "%-9s %5.1f  %7.4f  %-20s %.1f%s%n",
          tried.name,
          tried.bound,
          ofFloats,
          Float.intBitsToFloat((int) worst),
          ofDoubles,
          within ? "" : "  BEYOND THE BOUND");
    }
    System.exit(allWithin ? 0 : 1);
  }

  /** The largest error in the upper half, and the bits of the float that has it in the lower. */
  @Kernel
  static long worstOfFloats(Formula formula, int stride, boolean skipSubnormals) {
    @Reduce long worst = 0;
    int iterations = (int) ((1L << 32) / FLOATS_PER_ITERATION / stride);
    for (@Parallel int i = 0; i < iterations; i++) {
      long worstHere = 0;
      for (int k = 0; k < FLOATS_PER_ITERATION; k++) {
        int bits = (k * iterations + i) * stride;
        float x = Float.intBitsToFloat(bits);
        float y = partner(x, bits);
        double exact = formula.applyAsDouble(widen(x), widen(y));
        boolean skipped = skipSubnormals && (isTiny(widen(x)) || isTiny(widen(y)) || isTiny(exact));
        long error = skipped ? 0 : error(widen((float) formula.applyAsDouble(x, y)), exact);
        worstHere = Math.max(worstHere, error << 32 | Integer.toUnsignedLong(bits));
      }
      worst = Math.max(worst, worstHere);
    }
    return worst;
  }

  /** A second argument: any float, or one for which an angle or a power is interesting. */
  private static float partner(float x, int bits) {
    int hash = bits * 0x9e37_79b9;
    hash = (hash ^ hash >>> 15) * 0x85eb_ca6b;
    float uniform = hash * 0x1p-31f;
    return switch (hash >> 12 & 3) {
      case 0 -> Float.intBitsToFloat(hash);
      case 1 -> 3 * uniform * x;
      case 2 -> 20 * uniform;
      default -> 100 * uniform / (x - 1);
    };
  }

  /** By bits, which neither flushes nor lets the compiler narrow what follows. */
  private static double widen(float x) {
    int bits = Float.floatToRawIntBits(x);
    double subnormal = (bits & 0x7f_ffff) * (bits < 0 ? -0x1p-149 : 0x1p-149);
    return (bits & 0x7f80_0000) == 0 ? subnormal : x;
  }

  private static boolean isTiny(double x) {
    return x != 0 && Math.abs(x) < Float.MIN_NORMAL;
  }

  private static int error(double actual, double exact) {
    boolean overflows = Math.abs(exact) >= 0x1.ffffffp127;
    if (exact == 0 || overflows || Double.isNaN(exact)) {
      return Double.compare(actual, overflows ? exact * Double.POSITIVE_INFINITY : exact) == 0
          ? 0
          : CAP;
    }
    long exponent = Math.max(Math.getExponent(exact), Float.MIN_EXPONENT) - 23L;
    double ulp = Double.longBitsToDouble((exponent + Double.MAX_EXPONENT) << 52);
    double parts = Math.ceil(Math.abs(actual - exact) / ulp * PARTS);
    return parts < CAP ? (int) parts : CAP;
  }

  private static double worstOfDoubles(Case tried, boolean skipSubnormals) {
    SplittableRandom random = new SplittableRandom(1);
    double[] x = IntStream.range(0, SAMPLES).mapToDouble(i -> sample(random)).toArray();
    double[] y = IntStream.range(0, SAMPLES).mapToDouble(i -> sample(random)).toArray();
    double[] results = new double[SAMPLES];
    Formula formula = tried.formula;
    Gpu.forEach(SAMPLES, i -> results[i] = formula.applyAsDouble(x[i], y[i]));
    return IntStream.range(0, SAMPLES)
        .parallel()
        .mapToDouble(
            i -> {
              double expected = tried.reference.applyAsDouble(x[i], y[i]);
              boolean skipped =
                  skipSubnormals && (isTiny(x[i] * x[i]) || isTiny(y[i]) || isTiny(expected));
              double ulps = Math.abs(results[i] - expected) / Math.ulp(expected);
              return skipped || Double.compare(results[i], expected) == 0
                  ? 0
                  : ulps > 0 ? ulps : Double.POSITIVE_INFINITY;
            })
        .max()
        .orElseThrow();
  }

  private static double sample(SplittableRandom random) {
    return switch (random.nextInt(4)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1 -> Math.PI / 2 * random.nextLong(1L << random.nextInt(1, 40));
      default -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-3, 11));
    };
  }
}
