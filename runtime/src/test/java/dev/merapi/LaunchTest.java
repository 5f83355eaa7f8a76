package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways to name a kernel and to pass it values. */
class LaunchTest {
  @Kernel
  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = a * x[i] + y[i];
    }
  }

  @Kernel
  static int total(int[] x) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
    }
    return sum;
  }

  @Test
  void methodReferencesReturnNothingOrAValue() {
    float[] y = {10, 20};
    Gpu.launch(LaunchTest::saxpy, 2f, new float[] {1, 2}, y);
    int sum = Gpu.launch(LaunchTest::total, new int[] {3, 4});
    assertThat(y).containsExactly(12, 24);
    assertThat(sum).isEqualTo(7);
  }

  @Test
  void lambdasWidenArgumentsAndReturnValues() {
    float[] x = {1, 2};
    int[] values = {3, 4};
    int a = x.length;
    Gpu.launch(() -> saxpy(a, x, x));
    long twice = Gpu.launch(() -> 2L * total(values));
    assertThat(x).containsExactly(3, 6);
    assertThat(twice).isEqualTo(14);
    Oracle.check(Call.of((Float b, float[] y) -> saxpy(a + b, x, y), 2f, new float[2]));
  }

  @Kernel
  static char twelve(
      boolean z,
      byte b,
      char c,
      short s,
      int i,
      long j,
      float f,
      double d,
      byte[] bytes,
      int[] ints,
      float[] floats,
      long[] out) {
    long scalars = (z ? 1 : 0) + b + c + s + i + j + (long) f + (long) d;
    for (@Parallel int k = 0; k < out.length; k++) {
      out[k] = scalars + bytes[k] + ints[k] + (long) floats[k];
    }
    return (char) (c + 1);
  }

  @Test
  void twelveArgumentsOfEveryPrimitiveType() {
    Oracle.check(
        Call.of(
            LaunchTest::twelve,
            true,
            (byte) -3,
            '\ufffe',
            (short) -300,
            5,
            1L << 40,
            -7.5f,
            1e12,
            new byte[] {-1},
            new int[] {2},
            new float[] {3},
            new long[1]));
  }

  @Test
  void aTypedReferenceWidensItsArgumentsAndMayDropTheValue() {
    VoidKernel.Of3<Integer, float[], float[]> widening = LaunchTest::saxpy;
    VoidKernel.Of1<int[]> dropping = LaunchTest::total;
    Oracle.check(Call.of(widening, 3, new float[] {1}, new float[] {1}));
    assertThat(Gpu.device().run(Call.of(dropping, new int[] {1}))).isNull();
    assertThatThrownBy(() -> Gpu.launch(widening, null, new float[1], new float[1]))
        .isInstanceOf(NullPointerException.class);
  }

  static class Filler {
    @Kernel
    void fill(int[] out) {
      for (@Parallel int i = 0; i < out.length; i++) {
        out[i] = 1;
      }
    }
  }

  static class Counter extends Filler {
    @Override
    @Kernel
    void fill(int[] out) {
      for (@Parallel int i = 0; i < out.length; i++) {
        out[i] = i;
      }
    }
  }

  @Test
  void aBoundReferenceRunsTheReceiversOwnMethod() {
    for (Filler filler : List.of(new Filler(), new Counter(), new Filler())) {
      Oracle.check(Call.of(filler::fill, new int[3]));
    }
  }

  @Test
  void anObjectOfAnOrdinaryClassCanBeTheKernel() {
    record Scale(float factor) implements VoidKernel.Of1<float[]> {
      @Override
      public void run(float[] x) {
        saxpy(factor, x, x);
      }
    }
    Oracle.check(Call.of(new Scale(3), new float[] {1, 2}));
  }

  @Test
  void forEachVisitsEachPointOnce() {
    int[] out = new int[30];
    Oracle.check(Call.forEach(29, i -> out[i] += i));
    Oracle.check(Call.forEach(5, 6, (x, y) -> out[y * 5 + x] += 10 * y + x));
    Oracle.check(
        Call.forEach(2, 3, 5, (x, y, z) -> out[(z * 3 + y) * 2 + x] += 100 * z + 10 * y + x));
  }

  @Test
  void reductionsStartFromTheirInitialValue() {
    float[] x = {3, -1, 2};
    assertThat(Gpu.reduceInts(1001, 100, i -> i, Integer::sum)).isEqualTo(500_600);
    assertThat(Gpu.reduceLongs(0, 7, i -> i, (a, b) -> a * b)).isEqualTo(7);
    assertThat(Gpu.reduceFloats(3, 9, i -> x[i], Math::min)).isEqualTo(-1);
    assertThat(Oracle.refusal(Call.reduceInts(3, 0, i -> i, (a, b) -> b - a))).contains("MERAPI");
  }

  @Test
  void optionsOfACallDoNotLeakIntoOthers() {
    float[] x = {1};
    Call<Void> call = Call.forEach(1, i -> x[i] += 1);
    Gpu.device().run(call.fastMath().unchecked());
    assertThat(x).containsExactly(2);
    Gpu.device().run(Call.of(LaunchTest::saxpy, 2f, x, x).unchecked());
    Oracle.checkThrows(Call.of(LaunchTest::saxpy, 2f, x, new float[2]));
  }

  @Test
  void aLaunchWithNoParallelWorkIsRefused() {
    int[] x = {0};
    assertThat(Oracle.refusal(Call.of(() -> x[0]++))).contains("LaunchTest.java", "@Parallel");
    assertThat(x).containsExactly(0);
  }

  @Test
  void aFaultsTraceGoesFromTheKernelToItsCaller() {
    Throwable fault = Oracle.checkThrows(Call.of(() -> saxpy(1, new float[1], new float[2])));
    assertThat(fault.getStackTrace())
        .extracting(StackTraceElement::getMethodName)
        .startsWith("saxpy")
        .containsSubsequence("run", "aFaultsTraceGoesFromTheKernelToItsCaller");
  }

  static final class Registers {
    static int initialized;

    private Registers() {}
  }

  static final class Registering {
    static {
      Registers.initialized = 7;
    }

    private Registering() {}

    @Kernel
    static void fill(int[] out) {
      for (@Parallel int i = 0; i < out.length; i++) {
        out[i] = Registers.initialized;
      }
    }
  }

  @Test
  void aLaunchInitializesTheKernelsClass() {
    int[] out = new int[1];
    Gpu.launch(Registering::fill, out);
    assertThat(out).containsExactly(7);
  }

  @Test
  void aPlainViewOfADeviceArrayCannotBeReturned() {
    try (FloatArray x = Gpu.floats(1)) {
      ValueKernel.Of0<float[]> leak =
          () -> {
            saxpy(1, x.asArray(), x.asArray());
            return x.asArray();
          };
      assertThatThrownBy(() -> Gpu.launch(leak)).hasMessageContaining("asArray()");
    }
  }

  @Test
  void aLaunchAllocatesLessThanAKilobyte() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (FloatArray x = Gpu.floats(64)) {
      long least = Long.MAX_VALUE;
      for (int round = 0; round < 50; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        Gpu.launch(() -> saxpy(2, x.asArray(), x.asArray()));
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertThat(least).isLessThan(1024);
    }
  }
}
