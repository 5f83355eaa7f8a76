package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.Gpu;
import dev.merapi.algorithms.Fourier.Direction;
import dev.merapi.kernel.FloatArray;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledIfSystemProperty(
    named = "merapi.target",
    matches = "minimal",
    disabledReason = "needs groups of 256")
class FourierTest {
  @ParameterizedTest
  @CsvSource({
    "1, 1, 3",
    "1, 2, 5",
    "1, 15, 3",
    "1, 16, 300",
    "1, 32, 3",
    "1, 33, 2",
    "1, 128, 33",
    "1, 1009, 2",
    "1, 1024, 5",
    "1, 1000, 3",
    "1, 11, 2",
    "1, 44100, 1",
    "1, 117649, 1",
    "360, 7, 2",
    "1, 4096, 2",
    "1, 8192, 2",
    "5, 7, 2",
    "64, 16, 2",
    "32, 3, 1",
    "40, 50, 2",
    "2048, 3, 2"
  })
  void matchesTheDefinitionAndInverts(int rows, int columns, int batch) {
    double[] signal = new Random(1).doubles(2L * rows * columns * batch, -1, 1).toArray();
    double[] doubles = signal.clone();
    float[] floats = new float[signal.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) signal[i];
    }
    Fourier.transform(doubles, Direction.FORWARD, rows, columns);
    Fourier.transform(floats, Direction.FORWARD, rows, columns);
    double scale = Math.sqrt(rows * columns);
    Random random = new Random(2);
    for (int sample = 0; sample < 40; sample++) {
      int part = random.nextInt(signal.length);
      double expected = definition(signal, rows, columns, part);
      assertThat(Math.abs(doubles[part] - expected)).isLessThan(1e-13 * scale);
      assertThat(Math.abs(floats[part] - expected)).isLessThan(2e-6 * scale);
    }
    Fourier.transform(doubles, Direction.INVERSE, rows, columns);
    Fourier.transform(floats, Direction.INVERSE, rows, columns);
    double worstDouble = 0;
    double worstFloat = 0;
    for (int i = 0; i < signal.length; i++) {
      worstDouble = Math.max(worstDouble, Math.abs(doubles[i] - signal[i]));
      worstFloat = Math.max(worstFloat, Math.abs(floats[i] - signal[i]));
    }
    assertThat(worstDouble).isLessThan(1e-14);
    assertThat(worstFloat).isLessThan(4e-6);
  }

  @Test
  void takesDeviceArraysInsideALaunch() {
    float[] impulse = new float[2 * 64];
    impulse[0] = 2;
    try (FloatArray data = Gpu.floats(impulse)) {
      Gpu.launch(() -> Fourier.transform(data, Direction.FORWARD, 64));
      assertThat(data.get(2 * 63)).isEqualTo(2);
    }
  }

  @Test
  void aWrongShapeIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fourier.transform(new float[10], Direction.FORWARD, 4))
        .withMessageContainingAll("length 10", "1 by 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Fourier.transform(new float[8], Direction.FORWARD, 0));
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
