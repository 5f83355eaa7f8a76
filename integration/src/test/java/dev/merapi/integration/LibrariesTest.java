package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Preconditions;
import com.google.common.math.IntMath;
import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.Serializable;
import java.math.RoundingMode;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.util.FastMath;
import org.apache.commons.numbers.gamma.Gamma;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;

/** Libraries from Maven Central run as they are, and throw their own exceptions. */
class LibrariesTest {
  interface Curve extends Serializable {
    double at(double x);
  }

  @Kernel
  static void map(double[] x, double[] y, Curve curve) {
    for (@Parallel int i = 0; i < x.length; i++) {
      y[i] = curve.at(x[i]);
    }
  }

  private static double[] launch(Curve curve, double... x) {
    double[] y = new double[x.length];
    Gpu.launch(LibrariesTest::map, x, y, curve);
    return y;
  }

  private static double[] call(Curve curve, double... x) {
    double[] y = new double[x.length];
    map(x, y, curve);
    return y;
  }

  private static void assumeHardwareDoubles() {
    assumeTrue(Gpu.device().supportsDoubles(), "on integers it passes lavapipe's limit of size");
  }

  private static void assertSameBits(Curve curve, double... x) {
    assertThat(launch(curve, x)).containsExactly(call(curve, x));
  }

  /** For code that calls the inexact functions of {@link Math}. */
  private static void assertClose(Curve curve, double... x) {
    assertThat(launch(curve, x)).containsExactly(call(curve, x), within(1e-12));
  }

  private static void assertSameException(Curve curve, double x) {
    Throwable expected = catchThrowable(() -> curve.at(x));
    assertThatThrownBy(() -> launch(curve, x))
        .isExactlyInstanceOf(expected.getClass())
        .hasMessage(expected.getMessage());
  }

  @Test
  void commonsMathRecursesAtTheEdgesOfExpAndPow() {
    assertSameBits(x -> FastMath.exp(x), -800, -1, 0, 2.5, 710);
    assertSameBits(x -> FastMath.pow(x, 2.5) + FastMath.pow(-x, 3.0), 0, 0.5, 7);
  }

  @Test
  void commonsMathRecursesForSubnormalPowers() {
    assumeTrue(Gpu.device().keepsSubnormals(), "the device flushes subnormals");
    assertSameBits(x -> FastMath.exp(x), -720, -709.5);
  }

  @Test
  void commonsMathGivesErf() {
    assertSameBits(x -> Erf.erf(x), -3, -0.2, 0, 1, 2.5);
  }

  @Test
  void commonsMathThrowsItsLocalisedExceptions() {
    var normal = new org.apache.commons.math3.distribution.NormalDistribution();
    Curve quantile = p -> normal.inverseCumulativeProbability(p);
    assertSameBits(quantile, 0.001, 0.5, 0.9);
    assertSameException(quantile, 1.25);
  }

  @Test
  void commonsNumbersGivesGamma() {
    assumeHardwareDoubles();
    assertClose(x -> Gamma.value(x), -2.5, 0.1, 1, 4.5);
  }

  @Test
  void commonsStatisticsPricesAnOption() {
    assumeHardwareDoubles();
    NormalDistribution normal = NormalDistribution.of(0, 1);
    Curve price =
        spot -> {
          double d = (Math.log(spot / 100) + 0.07) / 0.2;
          return spot * normal.cumulativeProbability(d)
              - 100 * Math.exp(-0.05) * normal.cumulativeProbability(d - 0.2);
        };
    assertClose(price, 60, 100, 140);
    assertSameException(p -> normal.inverseCumulativeProbability(p), -1);
  }

  @Test
  void guavaChecksItsPreconditions() {
    Curve bits =
        x -> {
          Preconditions.checkArgument(x < 1000, "%s is more than %s", x, "a thousand");
          return IntMath.log2((int) x, RoundingMode.CEILING);
        };
    assertSameBits(bits, 1, 2, 3, 999);
    assertSameException(bits, 0);
    assertSameException(bits, 1e4);
  }
}
