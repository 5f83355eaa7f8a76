package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kernels that would run for seconds on a GPU, and for many minutes on a software driver. */
@Timeout(60)
class StoppingTest {
  private final int[] values = new int[256];

  @Kernel
  static void churn(int[] values, int steps) {
    for (@Parallel int i = 0; i < values.length; i++) {
      int hash = 1;
      for (int step = 0; step < steps; step++) {
        hash = hash * 31 + (step ^ hash >>> 7);
      }
      values[i] = hash;
    }
  }

  @Kernel
  static void count(int[] values, boolean forever) {
    for (int round = 0; forever || round < 1_000_000; round++) {
      for (@Parallel int i = 0; i < values.length; i++) {
        values[i]++;
      }
    }
  }

  /** A real GPU may be shared, so there each long kernel ends by itself within seconds. */
  private static boolean isSoftware() {
    return Gpu.device().kind() == Device.Kind.SOFTWARE;
  }

  static Call<?> longLoopOfLoops() {
    return Call.of(StoppingTest::count, new int[64], isSoftware());
  }

  @AfterEach
  void theDeviceStillWorks() {
    System.clearProperty("merapi.timeout");
    Thread.interrupted();
    Oracle.check(Call.of(StoppingTest::churn, values, 10));
  }

  /** Whether the driver cuts long loops short, which must then be reported. */
  static boolean capsLoops() {
    int[] actual = new int[1];
    Throwable thrown = catchThrowable(() -> Gpu.launch(StoppingTest::churn, actual, 100_000));
    if (thrown != null) {
      assertThat(thrown)
          .isInstanceOf(GpuException.class)
          .hasMessageContainingAll("65,535", "churn");
      return true;
    }
    int[] expected = new int[1];
    churn(expected, 100_000);
    assertThat(actual).isEqualTo(expected);
    return false;
  }

  private Call<?> longKernel() {
    assumeFalse(capsLoops(), "this driver cannot run a long loop");
    return Call.of(StoppingTest::churn, values, isSoftware() ? Integer.MAX_VALUE : 1 << 28);
  }

  private static void interruptSoon() {
    Thread launcher = Thread.currentThread();
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(launcher::interrupt);
  }

  @Test
  void anInterruptStopsAKernel() {
    Call<?> call = longKernel();
    interruptSoon();
    assertThatThrownBy(() -> Gpu.device().run(call))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(values).containsOnly(0);
  }

  @Test
  void anInterruptStopsALoopOfLoops() {
    interruptSoon();
    assertThatThrownBy(() -> Gpu.device().run(longLoopOfLoops())).isInstanceOf(GpuException.class);
  }

  @Test
  void theTimeoutStopsLaunchedAndQueuedKernels() {
    Call<?> call = longKernel();
    System.setProperty("merapi.timeout", "0.05");
    assertThatThrownBy(() -> Gpu.device().run(call))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("merapi.timeout");
    assertThatThrownBy(Gpu.device().submit(call)::join)
        .cause()
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("merapi.timeout");
  }

  @Test
  void cancellingStopsAKernel() throws InterruptedException {
    CompletableFuture<?> future = Gpu.device().submit(longKernel());
    Thread.sleep(50);
    assertThat(future.cancel(true)).isTrue();
  }

  @Test
  void aBadTimeoutIsNamed() {
    System.setProperty("merapi.timeout", "soon");
    assertThatThrownBy(() -> Gpu.launch(StoppingTest::churn, values, 1))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll("merapi.timeout", "soon");
  }
}
