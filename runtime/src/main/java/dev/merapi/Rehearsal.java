package dev.merapi;

import dev.merapi.internal.Preload;
import dev.merapi.internal.Settings;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.launch.HeadStart;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Gets the path of a launch compiled by the JIT, on a spare core.
 *
 * <p>Left to itself that takes thousands of launches, each of which costs several times what a hot
 * one does. So small kernels of the usual kinds are launched that often on an {@link
 * Engine#understudy understudy}, which sends almost nothing to the device. Their results mean
 * nothing, and nothing depends on this but speed.
 */
final class Rehearsal {
  private static final int FEWEST_PROCESSORS = 4;
  private static final int ROUNDS = 3000;

  /** A short program whose kernels are precompiled should never load the translator. */
  private static final long PRECOMPILED_DELAY_NANOS = 1_000_000_000;

  private static final int ENOUGH_LAUNCHES = 2000;
  private static final int SHORT = 1000;

  /** Long enough for the schedules that large arrays get. */
  private static final int LONG = 1 << 20;

  private final float[] plainX = new float[SHORT];
  private final float[] plainY = new float[SHORT];
  private final Engine engine;
  private final Device device;

  Rehearsal(Engine engine) {
    this.engine = engine;
    device = new Device(new EngineBackend(engine.understudy()));
  }

  /** Starts a rehearsal in the background, if it can help and disturbs nothing. */
  static void start(Engine engine) {
    if (Settings.warmsUp()
        && !engine.isSoftware()
        && !Profiler.ON
        && !Settings.isVerifying()
        && Runtime.getRuntime().availableProcessors() >= FEWEST_PROCESSORS) {
      Preload.inBackground(() -> runInTime(engine));
    }
  }

  private static void runInTime(Engine engine) {
    if (HeadStart.hasPrecompiledKernels()) {
      LockSupport.parkNanos(PRECOMPILED_DELAY_NANOS);
    }
    new Rehearsal(engine).run(ROUNDS);
  }

  void run(int rounds) {
    // One kernel covers most of the path, and is translated while the device opens.
    for (int round = 0; round < rounds / 2 && isNeeded(); round++) {
      device.run(Call.of(Rehearsal::scale, (float) (round >> 1), plainX, plainY));
    }
    try (FloatArray both = device.floats(2 * LONG)) {
      for (int round = 0; round < rounds && isNeeded(); round++) {
        int length = round % 2 == 0 ? SHORT : LONG;
        playRound(both.slice(0, length), both.slice(LONG, LONG + length), round);
      }
    }
  }

  /** An application that launches often warms its own path, which other kernels only disturb. */
  private boolean isNeeded() {
    return engine.launchCount() < ENOUGH_LAUNCHES;
  }

  private void playRound(FloatArray x, FloatArray y, float factor) {
    // The second launch finds its commands already recorded.
    for (int repeat = 0; repeat < 2; repeat++) {
      device.run(Call.of(() -> scale(factor, x.asArray(), y.asArray())));
    }
    device.run(Call.of(Rehearsal::scale, factor, plainX, plainY));
    device.run(Call.of(Rehearsal::sum, x));
    CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    for (int repeat = 0; repeat < 2; repeat++) {
      last = device.submit(Call.forEach(x.length(), i -> y.set(i, factor * x.get(i))));
    }
    last.join();
  }

  @Kernel
  private static void scale(float factor, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] += factor * x[i];
    }
  }

  @Kernel
  private static float sum(FloatArray x) {
    @Reduce float sum = 0;
    for (@Parallel int i = 0; i < x.length(); i++) {
      sum += x.get(i);
    }
    return sum;
  }
}
