package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.FloatLibrary.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.numerics.lowering.QuirkProbe;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the library on the JVM, as a driver that fuses and as one that has no good quirk. */
class LibraryTest {
  private static final int SAMPLES = Integer.getInteger("samples", 10_000);

  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    1e-10,
    0.49999997f,
    0.5,
    1,
    1.5,
    2,
    2.5,
    3,
    10,
    27,
    Math.PI / 2,
    Math.PI,
    88.72283f,
    89.4f,
    103.9f,
    709.78,
    710.4,
    745.1,
    1000,
    0x1p23 + 1,
    0x1p31,
    0x1p52 + 1,
    0x1p63,
    1e22,
    0x1.6ac5b262ca1ffp849,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private final SplittableRandom random = new SplittableRandom(1);

  interface FloatFunction {
    float apply(float x);
  }

  interface FloatOperator {
    float apply(float x, float y);
  }

  @AfterEach
  void forgetQuirks() {
    Hardware.IMITATED.clear();
    FloatLibrary.imitated().clear();
  }

  private static void imitate(boolean fused) {
    if (fused) {
      Hardware.IMITATED.add(Quirk.FUSED_DOUBLE_FMA);
      FloatLibrary.imitated().add(Quirk.FUSED_FLOAT_FMA);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inexactFunctionsKeepTheirBounds(boolean fused) {
    imitate(fused);
    unary("exp", 1, StrictMath::exp, method(Exponential.class, "exp")::apply, Exponential::exp);
    unary(
        "expm1",
        1,
        StrictMath::expm1,
        method(Exponential.class, "expm1")::apply,
        Exponential::expm1);
    unary(
        "sinh", 2.5, StrictMath::sinh, method(Exponential.class, "sinh")::apply, Exponential::sinh);
    unary(
        "cosh", 2.5, StrictMath::cosh, method(Exponential.class, "cosh")::apply, Exponential::cosh);
    unary(
        "tanh", 2.5, StrictMath::tanh, method(Exponential.class, "tanh")::apply, Exponential::tanh);
    unary("log", 1, StrictMath::log, method(Logarithm.class, "log")::apply, Logarithm::log);
    // StrictMath.log10 can be more than an ulp off.
    unary(
        "log10",
        1.01,
        StrictMath::log10,
        method(Logarithm.class, "log10")::apply,
        Logarithm::log10);
    unary("log1p", 1, StrictMath::log1p, method(Logarithm.class, "log1p")::apply, Logarithm::log1p);
    unary("cbrt", 1, StrictMath::cbrt, method(Roots.class, "cbrt")::apply, Roots::cbrt);
    unary("sin", 1, StrictMath::sin, method(Trigonometry.class, "sin")::apply, Trigonometry::sin);
    unary("cos", 1, StrictMath::cos, method(Trigonometry.class, "cos")::apply, Trigonometry::cos);
    unary("tan", 1, StrictMath::tan, method(Trigonometry.class, "tan")::apply, Trigonometry::tan);
    unary(
        "asin",
        1,
        StrictMath::asin,
        method(InverseTrigonometry.class, "asin")::apply,
        InverseTrigonometry::asin);
    unary(
        "acos",
        1,
        StrictMath::acos,
        method(InverseTrigonometry.class, "acos")::apply,
        InverseTrigonometry::acos);
    unary(
        "atan",
        1,
        StrictMath::atan,
        method(InverseTrigonometry.class, "atan")::apply,
        InverseTrigonometry::atan);
    binary(
        "atan2",
        1,
        StrictMath::atan2,
        method(InverseTrigonometry.class, "atan2")::apply,
        InverseTrigonometry::atan2);
    binary("hypot", 1, StrictMath::hypot, method(Roots.class, "hypot")::apply, Roots::hypot);
    binary("pow", 1, StrictMath::pow, method(Logarithm.class, "pow")::apply, Logarithm::pow);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void exactOperationsGiveTheJvmsBits(boolean fused) {
    imitate(fused);
    unary(
        "sqrt", 0, Math::sqrt, method(ExactArithmetic.class, "sqrt")::apply, ExactArithmetic::sqrt);
    unary(
        "1 /",
        0,
        x -> 1 / x,
        method(FloatShortcuts.class, "reciprocal")::apply,
        x -> ExactArithmetic.divide(1, x));
    unary("floor", 0, Math::floor, method(Rounding.class, "floor")::apply, Rounding::floor);
    unary("ceil", 0, Math::ceil, method(Rounding.class, "ceil")::apply, Rounding::ceil);
    unary("rint", 0, Math::rint, method(Rounding.class, "rint")::apply, Rounding::rint);
    binary(
        "/",
        0,
        (a, b) -> a / b,
        method(ExactArithmetic.class, "divide")::apply,
        ExactArithmetic::divide);
    binary("/ again", 0, (a, b) -> a / b, LibraryTest::divideAgain, LibraryTest::divideAgain);
    binary(
        "%",
        0,
        (a, b) -> a % b,
        method(ExactArithmetic.class, "remainder")::apply,
        ExactArithmetic::remainder);
    binary(
        "IEEEremainder",
        0,
        Math::IEEEremainder,
        method(ExactArithmetic.class, "ieeeRemainder")::apply,
        ExactArithmetic::ieeeRemainder);
    binaryOnNumbers(
        "min", Math::min, method(ExactArithmetic.class, "min")::apply, ExactArithmetic::min);
    binaryOnNumbers(
        "max", Math::max, method(ExactArithmetic.class, "max")::apply, ExactArithmetic::max);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void representablePowersAreExact(boolean fused) {
    imitate(fused);
    for (int base = -12; base <= 12; base++) {
      for (int n = 0; n <= 6; n++) {
        double power = BigDecimal.valueOf(base).pow(n).doubleValue();
        assertThat(method(Logarithm.class, "pow").apply(base, n)).isEqualTo((float) power);
        assertThat(Logarithm.pow(base, n)).isEqualTo(power);
      }
      assertThat(method(Roots.class, "cbrt").apply(base * base * base)).isEqualTo(base);
    }
    for (int n = 0; n <= 22; n++) {
      assertThat(Logarithm.log10(BigDecimal.TEN.pow(n).doubleValue())).isEqualTo(n);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rootsAndQuotientsNextToAMidpointRoundCorrectly(boolean fused) {
    imitate(fused);
    for (Type type : List.of(Type.F32, Type.F64)) {
      long[] operands =
          new QuirkProbe(
                  type == Type.F32 ? Quirk.Probe.FLOATS : Quirk.Probe.DOUBLES, Target.MINIMAL)
              .operands();
      for (int i = 0; i < operands.length; i += 4) {
        // Scaled to near 1, where the quick forms apply.
        double a = Arithmetic.number(type, operands[i]) * (type == Type.F32 ? 0x1p-48 : 1);
        double b = Arithmetic.number(type, operands[i + 1]);
        compare("sqrt", a, b, Math.sqrt(a), ExactArithmetic.sqrt(a), 0);
        compare("/", a, b, a / b, ExactArithmetic.divide(a, b), 0);
        float x = (float) a;
        float y = (float) b;
        compare(
            "sqrt", x, y, (float) Math.sqrt(x), method(ExactArithmetic.class, "sqrt").apply(x), 0);
        compare("/", x, y, x / y, method(ExactArithmetic.class, "divide").apply(x, y), 0);
        compare("1 /", x, y, 1 / y, method(FloatShortcuts.class, "reciprocal").apply(y), 0);
        compare("/ again", x, y, x / y, divideAgain(x, y), 0);
        compare("/ again", a, b, a / b, divideAgain(a, b), 0);
      }
    }
  }

  @Test
  void fmaRoundsOnceOnADriverThatDoesNotFuse() {
    for (int i = 0; i < SAMPLES; i++) {
      double a = sample();
      double b = sample();
      boolean cancels = i % 3 == 0;
      double c = cancels ? -a * b : sample();
      compare("fma", a, b, Math.fma(a, b, c), ExactArithmetic.fma(a, b, c), 0);
      float x = (float) a;
      float y = (float) b;
      float z = cancels ? -x * y : (float) c;
      compare(
          "fma", x, y, Math.fma(x, y, z), method(ExactArithmetic.class, "fma").apply(x, y, z), 0);
    }
  }

  @Test
  void conversionsRoundAndSaturateAsJavaDoes() {
    for (int i = 0; i < SAMPLES; i++) {
      double x = sample();
      long n = i % 2 == 0 ? (long) x : random.nextLong() >> random.nextInt(64);
      assertThat(Saturation.toInt(x)).isEqualTo((int) x);
      assertThat(Saturation.toLong(x)).isEqualTo((long) x);
      assertThat(Saturation.toInt((float) x)).isEqualTo((int) (float) x);
      assertThat(Saturation.toLong((float) x)).isEqualTo((long) (float) x);
      compare("d2f", x, 0, (float) x, SoftwareInstructions.toFloat(x), 0);
      compare("l2f", (double) n, 0, (float) n, SoftwareInstructions.toFloat(n), 0);
      compare("l2d", (double) n, 0, (double) n, SoftwareInstructions.toDouble(n), 0);
    }
  }

  @Test
  void replacementsGiveTheJvmsBits() {
    unary("floor", 0, Math::floor, SoftwareInstructions::floor, SoftwareInstructions::floor);
    unary("ceil", 0, Math::ceil, SoftwareInstructions::ceil, SoftwareInstructions::ceil);
    unary("rint", 0, Math::rint, SoftwareInstructions::rint, SoftwareInstructions::rint);
    for (int i = 0; i < SAMPLES; i++) {
      long b = (random.nextLong() >>> random.nextInt(64)) | 1L << random.nextInt(64);
      b = i % 3 == 0 ? Long.highestOneBit(b) + random.nextInt(2) : b;
      long a = random.nextLong();
      a = i % 2 == 0 ? a : Long.divideUnsigned(a, b) * b - random.nextInt(2);
      assertThat(SoftwareInstructions.divide(a, b)).isEqualTo(a / b);
      assertThat(SoftwareInstructions.divideUnsigned(a, b)).isEqualTo(Long.divideUnsigned(a, b));
      assertThat(SoftwareInstructions.multiplyHigh(a, b)).isEqualTo(Math.multiplyHigh(a, b));
    }
  }

  private void unary(
      String name,
      double bound,
      DoubleUnaryOperator reference,
      FloatFunction onFloat,
      DoubleUnaryOperator onDouble) {
    binary(
        name,
        bound,
        (x, y) -> reference.applyAsDouble(x),
        (x, y) -> onFloat.apply(x),
        (x, y) -> onDouble.applyAsDouble(x));
  }

  /** For an exact function whose callers deal with NaN. */
  private void binaryOnNumbers(
      String name,
      DoubleBinaryOperator reference,
      FloatOperator onFloat,
      DoubleBinaryOperator onDouble) {
    binary(
        name,
        0,
        reference,
        (x, y) -> Float.isNaN(x) || Float.isNaN(y) ? Float.NaN : onFloat.apply(x, y),
        (x, y) -> Double.isNaN(x) || Double.isNaN(y) ? Double.NaN : onDouble.applyAsDouble(x, y));
  }

  private void binary(
      String name,
      double bound,
      DoubleBinaryOperator reference,
      FloatOperator onFloat,
      DoubleBinaryOperator onDouble) {
    int edges = 2 * EDGES.length;
    for (int i = 0; i < edges * edges + SAMPLES; i++) {
      double x = i < edges * edges ? edge(i / edges) : sample();
      double y = i < edges * edges ? edge(i % edges) : sample();
      // The reference is itself only within the bound, which is whole ulps from another such
      // result.
      double expected = reference.applyAsDouble(x, y);
      compare(
          name,
          x,
          y,
          expected,
          onDouble.applyAsDouble(x, y),
          Math.ceil(bound) * Math.ulp(expected));
      double exact = reference.applyAsDouble((float) x, (float) y);
      float rounded = (float) exact;
      boolean plain = bound == 0 || !Bits.isOrdinary(rounded);
      compare(
          name + " of floats",
          (float) x,
          (float) y,
          plain ? rounded : exact,
          onFloat.apply((float) x, (float) y),
          bound * Math.ulp(rounded));
    }
  }

  private static void compare(
      String name, double x, double y, double expected, double actual, double tolerance) {
    boolean close = Bits.isOrdinary(expected) && Math.abs(actual - expected) <= tolerance;
    if (!close && Double.compare(expected, actual) != 0) {
      fail(name + " at " + x + ", " + y + " is " + actual + ", not " + expected);
    }
  }

  private static float divideAgain(float a, float b) {
    return method(ExactArithmetic.class, "divideAgain")
        .apply(a, b, method(ExactArithmetic.class, "reusableReciprocal").apply(b));
  }

  private static double divideAgain(double a, double b) {
    return ExactArithmetic.divideAgain(a, b, ExactArithmetic.reusableReciprocal(b));
  }

  private static double edge(int index) {
    return index % 2 == 0 ? EDGES[index / 2] : -EDGES[index / 2];
  }

  private double sample() {
    return switch (random.nextInt(7)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1 -> Float.intBitsToFloat(random.nextInt());
      case 2 -> edge(random.nextInt(2 * EDGES.length));
      case 3 -> 1 + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(50));
      case 4 -> Math.scalb(Math.PI / 2 * random.nextInt(1000), random.nextInt(24));
      default -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-4, 11));
    };
  }
}
