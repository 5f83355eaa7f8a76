package dev.merapi.benchmarks.load;

import static dev.merapi.benchmarks.load.Trial.check;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Launches of several kinds on fresh arrays, each checked against the JVM. */
final class Mix {
  private final SplittableRandom random;
  private final int lengthBits;

  /** Arrays get up to two to the power of {@code lengthBits} elements, most of them far fewer. */
  Mix(long seed, int lengthBits) {
    this.random = new SplittableRandom(seed);
    this.lengthBits = lengthBits;
  }

  @Kernel
  static void scramble(int key, int[] x, int[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = y[i] * 31 + (x[i] ^ key);
    }
  }

  @Kernel
  private static long sum(int[] x) {
    @Reduce long sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
    }
    return sum;
  }

  @Kernel
  private static void histogram(int[] x, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < x.length; i++) {
      bins[x[i] & 15]++;
    }
  }

  /** Makes one launch, or submits one and waits. */
  void launchOne() {
    int[] x = random.ints(1 + random.nextInt(1 << random.nextInt(lengthBits + 1))).toArray();
    switch (random.nextInt(5)) {
      case 0 -> map(x);
      case 1 -> check(run(Call.of(Mix::sum, x)) == sum(x), "a sum is wrong");
      case 2 -> count(x);
      case 3 -> mapOnDevice(x);
      default -> fault(x);
    }
  }

  private <R> R run(Call<R> call) {
    return random.nextInt(4) > 0 ? Gpu.device().run(call) : Gpu.device().submit(call).join();
  }

  private void map(int[] x) {
    int key = random.nextInt();
    int[] actual = x.clone();
    run(Call.of(Mix::scramble, key, x, actual));
    scramble(key, x, x);
    check(Arrays.equals(actual, x), "a plain array is wrong");
  }

  private void mapOnDevice(int[] x) {
    int key = random.nextInt();
    try (IntArray actual = Gpu.ints(x.length)) {
      run(Call.of(() -> scramble(key, x, actual.asArray())));
      int[] expected = new int[x.length];
      scramble(key, x, expected);
      check(Arrays.equals(actual.toArray(), expected), "a device array is wrong");
    }
  }

  private void count(int[] x) {
    int[] actual = new int[16];
    int[] expected = new int[16];
    run(Call.of(Mix::histogram, x, actual));
    histogram(x, expected);
    check(Arrays.equals(actual, expected), "a histogram is wrong");
  }

  private void fault(int[] x) {
    int[] y = new int[x.length + 1];
    Throwable thrown = null;
    try {
      run(Call.of(Mix::scramble, 1, x, y));
    } catch (CompletionException e) {
      thrown = e.getCause();
    } catch (ArrayIndexOutOfBoundsException e) {
      thrown = e;
    }
    String message = "Index " + x.length + " out of bounds for length " + x.length;
    check(thrown != null && message.equals(thrown.getMessage()), "a fault is wrong: " + thrown);
    check(Arrays.equals(y, new int[y.length]), "a fault changed a plain array");
  }

  /** Makes so many launches on each of some threads. Where Java has them, half are virtual. */
  static void onThreads(int threads, int launches, int lengthBits) {
    ExecutorService platform = Executors.newCachedThreadPool();
    ExecutorService virtual = virtualThreadsOr(platform);
    try {
      CompletableFuture<?>[] all = new CompletableFuture<?>[threads];
      for (int thread = 0; thread < threads; thread++) {
        Mix mix = new Mix(thread, lengthBits);
        all[thread] =
            CompletableFuture.runAsync(
                () -> IntStream.range(0, launches).forEach(launch -> mix.launchOne()),
                thread % 2 == 0 ? platform : virtual);
      }
      CompletableFuture.allOf(all).join();
    } finally {
      platform.shutdown();
    }
  }

  private static ExecutorService virtualThreadsOr(ExecutorService otherwise) {
    try {
      return (ExecutorService)
          Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException beforeJava21) {
      return otherwise;
    }
  }
}
