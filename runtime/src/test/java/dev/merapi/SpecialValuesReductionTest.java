package dev.merapi;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reductions on NaN and signed zeros, at the sizes that the random programs do not reach. */
class SpecialValuesReductionTest {
  static float negatedMaximum(float[] x) {
    @Reduce float best = Float.NEGATIVE_INFINITY;
    for (@Parallel int i = 0; i < x.length; i++) best = best > x[i] ? best : x[i];
    return best;
  }

  static int indexOfMinimum(float[] x) {
    @Reduce int at = -1;
    for (@Parallel int i = 0; i < x.length; i++) {
      if (at < 0 || x[i] < x[at]) at = i;
    }
    return at;
  }

  static float minimumFromNone(float[] x) {
    @Reduce float best = 0;
    @Reduce int at = -1;
    for (@Parallel int i = 0; i < x.length; i++) {
      float v = x[i];
      if (at < 0 || v < best) {
        best = v;
        at = i;
      }
    }
    return best + at;
  }

  static float firstOfTheLeast(float[] x) {
    @Reduce float best = Float.POSITIVE_INFINITY;
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] < best) best = x[i];
    }
    return best;
  }

  static float scaleInPlace(float[] x) {
    @Reduce float best = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] *= 2;
      best = best > x[i] ? best : x[i];
    }
    return best;
  }

  /** Falls to zeros of both signs, with gaps all the way. */
  private static float[] withGaps(int length) {
    float[] x = new float[length];
    for (int i = 0; i < length; i++) {
      x[i] = i % 5000 == 7 ? Float.NaN : length - i;
    }
    x[length / 3] = 0.0f;
    x[length / 2] = -0.0f;
    return x;
  }

  @Test
  void extremesGiveTheJvmsBits() {
    float[] x = withGaps(100_003);
    for (float first : new float[] {5, Float.NaN}) {
      x[0] = first;
      for (Device device : List.of(Gpu.device(), Gpu.jvm())) {
        Oracle.check(device, Call.of(SpecialValuesReductionTest::negatedMaximum, x));
        Oracle.check(device, Call.of(SpecialValuesReductionTest::indexOfMinimum, x));
        Oracle.check(device, Call.of(SpecialValuesReductionTest::firstOfTheLeast, x));
        Oracle.check(device, Call.of(SpecialValuesReductionTest::scaleInPlace, x));
      }
    }
  }

  static void maximumByKey(float[] x, @Reduce float[] best) {
    for (@Parallel int i = 0; i < x.length; i++) {
      best[i % 3] = best[i % 3] > x[i] ? best[i % 3] : x[i];
    }
  }

  @Test
  void soDoTheyWhenStreamed() {
    float[] x = withGaps(1_000_003);
    try (SeparateDevice small = SeparateDevice.with("merapi.memory", "2m")) {
      small.check(Call.of(SpecialValuesReductionTest::negatedMaximum, x));
      small.check(Call.of(SpecialValuesReductionTest::minimumFromNone, x));
      small.check(Call.of(SpecialValuesReductionTest::firstOfTheLeast, x));
      small.check(Call.of(SpecialValuesReductionTest::scaleInPlace, x));
      small.check(Call.of(SpecialValuesReductionTest::maximumByKey, x, new float[3]));
    }
  }

  static void product(float[] a, float[] b, float[] c, int side, int depth) {
    for (@Parallel int i = 0; i < side; i++) {
      for (@Parallel int j = 0; j < side; j++) {
        @Reduce float sum = -0.0f;
        for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * side + j];
        c[i * side + j] = sum;
      }
    }
  }

  @Test
  void aSumOfNegativeZerosKeepsItsSignWhenItIsCutIntoParts() {
    int side = 16;
    int depth = 20_000;
    float[] a = new float[side * depth];
    Arrays.fill(a, -1);
    float[] zeros = new float[side * depth];
    Oracle.check(
        Call.of(
            SpecialValuesReductionTest::product, a, zeros, new float[side * side], side, depth));
  }
}
