package dev.merapi.algorithms;

import static dev.merapi.algorithms.Fourier.Direction.FORWARD;
import static dev.merapi.algorithms.Fourier.Direction.INVERSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.algorithms.Fourier.Direction;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each shape costs a driver's compilation, so the JVM, which runs the same code, takes most. */
class FourierTest {
  private static final int SAMPLES = 24;

  @ParameterizedTest
  @CsvSource({"1, 1, 3", "1, 6, 400", "1, 1000, 3", "1, 37, 2", "1, 14400, 1", "16, 6, 2"})
  void floatsMatchTheDefinitionAndInvert(int rows, int columns, int batch) {
    check(
        rows,
        columns,
        batch,
        1e-6,
        (values, direction) -> {
          float[] floats = new float[values.length];
          for (int i = 0; i < floats.length; i++) floats[i] = (float) values[i];
          Fourier.transform(floats, direction, rows, columns);
          double[] result = new double[floats.length];
          Arrays.setAll(result, i -> floats[i]);
          return result;
        });
  }

  @Test
  void doublesMatchTheDefinitionAndInvert() {
    checkDoubles(Gpu.device(), 12, 7, 2);
  }

  /** The JVM has Vulkan's minimum limits, so these lengths take up to three passes. */
  @ParameterizedTest
  @CsvSource({
    "1, 899, 2",
    "1, 2048, 2",
    "1, 44100, 1",
    "1, 1009, 3",
    "1, 4099, 1",
    "1024, 3, 1",
    "467, 2, 2"
  })
  void longAndInterleavedSignals(int rows, int columns, int batch) {
    checkDoubles(Gpu.jvm(), rows, columns, batch);
  }

  @Test
  void everyShortLength() {
    for (int length = 1; length <= 42; length++) {
      checkDoubles(Gpu.jvm(), 1, length, 2);
    }
  }

  /** Delays a signal by one step, and reads what the device has made of it. */
  private static float delay(float[] signal) {
    int n = signal.length / 2;
    for (int step = 0; step < 2; step++) {
      Fourier.transform(signal, step == 0 ? FORWARD : INVERSE, n);
      for (@Parallel int k = 0; k < (step == 0 ? n : 0); k++) {
        float cos = (float) Math.cos(2 * (float) Math.PI * (float) k / (float) n);
        float sin = (float) Math.sin(2 * (float) Math.PI * (float) k / (float) n);
        float re = signal[2 * k];
        signal[2 * k] = re * cos + signal[2 * k + 1] * sin;
        signal[2 * k + 1] = signal[2 * k + 1] * cos - re * sin;
      }
    }
    return signal[0];
  }

  @Test
  void isPartOfALaunchOnAnOddSliceOfADeviceArray() {
    try (FloatArray whole = Gpu.floats(new float[] {-1, 1, 2, 3, 4, 5, 6, -1})) {
      FloatArray signal = whole.slice(1, 7);
      assertThat(Gpu.launch(() -> delay(signal.asArray()))).isCloseTo(5, within(1e-5f));
      assertThat(whole.toArray())
          .containsExactly(new float[] {-1, 5, 6, 1, 2, 3, 4, -1}, within(1e-5f));
    }
  }

  @Test
  void takesDeviceArrays() {
    try (FloatArray floats = Gpu.floats(new float[] {1, 2, 3, 4});
        DoubleArray doubles = Gpu.doubles(new double[] {1, 2, 3, 4})) {
      Fourier.transform(floats, FORWARD, 2);
      Gpu.jvm().run(Call.of(() -> Fourier.transform(doubles, INVERSE, 2)));
      assertThat(floats.toArray()).containsExactly(4, 6, -2, -2);
      assertThat(doubles.toArray()).containsExactly(2, 3, -1, -1);
    }
  }

  @Test
  void noSignalIsNoWork() {
    float[] none = {};
    Fourier.transform(none, FORWARD, 1_000_003, 1_000_003);
    assertThat(none).isEmpty();
  }

  @Test
  void aWrongShapeIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fourier.transform(new float[10], FORWARD, 4))
        .withMessageContainingAll("length 10", "1 by 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fourier.transform(new float[8], FORWARD, 0))
        .withMessageContaining("1 by 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fourier.transform(new float[8], FORWARD, -2, -2))
        .withMessageContaining("-2 by -2");
  }

  private static void checkDoubles(Device device, int rows, int columns, int batch) {
    check(
        rows,
        columns,
        batch,
        2e-14,
        (values, direction) -> {
          double[] result = values.clone();
          device.run(Call.of(() -> Fourier.transform(result, direction, rows, columns)));
          return result;
        });
  }

  private static void check(
      int rows,
      int columns,
      int batch,
      double tolerance,
      BiFunction<double[], Direction, double[]> transform) {
    Random random = new Random(1);
    double[] signal = new double[2 * rows * columns * batch];
    Arrays.setAll(signal, i -> random.nextFloat() - 0.5f);
    double[] spectrum = transform.apply(signal, FORWARD);
    for (int sample = 0; sample < SAMPLES; sample++) {
      int part = random.nextInt(signal.length);
      assertThat(spectrum[part])
          .as("part %d of %d by %d", part, rows, columns)
          .isCloseTo(
              definition(signal, rows, columns, part),
              within(tolerance * Math.sqrt(rows * columns)));
    }
    double[] restored = transform.apply(spectrum, INVERSE);
    double worst = 0;
    for (int i = 0; i < signal.length; i++) {
      worst = Math.max(worst, Math.abs(restored[i] - signal[i]));
    }
    assertThat(worst).as("round trip of %d by %d", rows, columns).isLessThan(tolerance);
  }

  private static double definition(double[] signal, int rows, int columns, int part) {
    int size = rows * columns;
    int k = part / 2 % size;
    int origin = part / 2 - k;
    double sum = 0;
    for (int j = 0; j < size; j++) {
      double down = (double) ((long) (j / columns) * (k / columns) % rows) / rows;
      double across = (double) ((long) (j % columns) * (k % columns) % columns) / columns;
      double angle = -2 * Math.PI * (down + across);
      double re = signal[2 * (origin + j)];
      double im = signal[2 * (origin + j) + 1];
      sum +=
          part % 2 == 0
              ? re * Math.cos(angle) - im * Math.sin(angle)
              : re * Math.sin(angle) + im * Math.cos(angle);
    }
    return sum;
  }
}
