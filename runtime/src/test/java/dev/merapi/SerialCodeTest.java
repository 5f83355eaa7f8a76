package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SerialCodeTest {
  int sweeps;

  static double scanBetweenLoops(int[] x, float[] y) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] += i;
    }
    boolean negative = false;
    float largest = 0;
    for (int i = 1; i < x.length; i++) {
      x[i] += x[i - 1];
      negative |= x[i] < 0;
      largest = Math.max(largest, y[i]);
    }
    y[0] = x[x.length - 1];
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] += negative ? largest : x[i];
    }
    return largest;
  }

  int search(int[] x, int wanted) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = i * i;
    }
    for (int i = 0; i < x.length; i++) {
      sweeps++;
      if (x[i] == wanted) {
        return i;
      }
    }
    return -1;
  }

  @Test
  void serialLoopsHandTheirScalarsBack() {
    Oracle.check(
        Call.of(
            SerialCodeTest::scanBetweenLoops,
            new Random(1).ints(300, -9, 9).toArray(),
            new float[300]));
    Oracle.checkThrows(Call.of(SerialCodeTest::scanBetweenLoops, new int[300], new float[200]));
  }

  @Test
  void serialLoopsMayReturnAndAssignFields() {
    Oracle.check(Call.of(this::search, new int[50], 144));
    Oracle.check(Call.of(this::search, new int[50], 145));
  }

  private static int unfinished() {
    throw new UnsupportedOperationException("not yet");
  }

  @Test
  void aCertainFaultBeforeTheFirstLoopIsThrown() {
    int[] x = new int[4];
    Oracle.checkThrows(Call.of(() -> Gpu.forEach(unfinished(), i -> x[i] = i)));
  }

  static void reverse(IntArray data) {
    int[] old = data.toArray();
    int[] reversed = new int[old.length];
    for (@Parallel int i = 0; i < old.length; i++) {
      reversed[i] = old[old.length - 1 - i];
    }
    data.copyFrom(reversed);
  }

  @Test
  void aKernelCopiesToAndFromDeviceArrays() {
    try (IntArray data = Gpu.ints(new int[] {1, 2, 3, 4, 5})) {
      Oracle.check(Call.of(SerialCodeTest::reverse, data.slice(1, 5)));
    }
  }

  @Test
  void fillingAnArrayIsNoParallelLoop() {
    int[] x = new int[4];
    assertThat(Oracle.refusal(Call.of(() -> Arrays.fill(x, 1)))).contains("MERAPI030");
  }
}
