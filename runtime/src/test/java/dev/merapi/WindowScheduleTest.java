package dev.merapi;

import static dev.merapi.Numbers.floats;
import static dev.merapi.Numbers.ints;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows whose radius is an argument, in each way that people keep them inside an image. */
class WindowScheduleTest {
  @Kernel
  static void clamped(float[] in, float[] out, int width, int height, int radius) {
    for (@Parallel int y = 0; y < height; y++)
      for (@Parallel int x = 0; x < width; x++) {
        float sum = 0;
        for (int v = -radius; v <= radius; v++)
          for (int u = -radius; u <= radius; u++)
            sum +=
                in[
                    Math.min(Math.max(y + v, 0), height - 1) * width
                        + Math.max(Math.min(x + u, width - 1), 0)];
        out[y * width + x] = sum;
      }
  }

  @Kernel
  static void skipping(float[] in, float[] out, int width, int height, int radius) {
    for (@Parallel int y = 0; y < height; y++)
      for (@Parallel int x = 0; x < width; x++) {
        float sum = 0;
        for (int v = -radius; v <= radius; v++) {
          if (y + v < 0 || y + v >= height) continue;
          for (int u = radius; u >= -radius; u--)
            if (x + u >= 0 && x + u < width) sum += in[(y + v) * width + x + u] * (u < 1 ? 2 : 3);
        }
        out[y * width + x] = sum;
      }
  }

  @Kernel
  static void cropped(float[] in, float[] out, int width, int height, int radius) {
    for (@Parallel int y = 0; y < height; y++)
      for (@Parallel int x = 0; x < width; x++) {
        float sum = 0;
        for (int v = Math.max(0, y - radius); v <= Math.min(height - 1, y + radius); v++)
          for (int u = Math.max(0, x - radius); u < Math.min(width, x + radius + 1); u++)
            sum += in[v * width + u] * (u - v);
        out[y * width + x] = sum;
      }
  }

  @ParameterizedTest
  @CsvSource({"9,7,2", "3,5,6", "6,6,-1", "260,131,1", "264,130,4"})
  void keepTheJvmsOrderAtEdgesAndBetweenThem(int width, int height, int radius) {
    float[] in = floats(width * height);
    float[] out = floats(width * height);
    Oracle.check(Call.of(WindowScheduleTest::clamped, in, out, width, height, radius));
    Oracle.check(Call.of(WindowScheduleTest::skipping, in, out, width, height, radius));
    Oracle.check(Call.of(WindowScheduleTest::cropped, in, out, width, height, radius));
  }

  @Kernel
  static void wrapping(int[] out, int origin, int step, int limit) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int hash = out[i];
      for (int k = 0; k < limit % 8; k++) hash = hash * 31 + Math.max(i + k * step, 0) + out[i];
      for (int k = origin + i; k < origin + i + 5; k++) hash = hash * 31 + Math.min(k, limit);
      out[i] = hash;
    }
  }

  @Test
  void anIndexThatOverflowsIsAtAnEdge() {
    Oracle.check(
        Call.of(
            WindowScheduleTest::wrapping, ints(300, 99), Integer.MAX_VALUE - 99, 1 << 30, 1005));
    Oracle.check(Call.of(WindowScheduleTest::wrapping, ints(300, 99), -20, 3, 205));
  }
}
