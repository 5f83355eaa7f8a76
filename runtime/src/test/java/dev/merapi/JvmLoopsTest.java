package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loop kernels on the JVM device. */
class JvmLoopsTest {
  private static final int[] DATA = new Random(1).ints(1009, -50, 50).toArray();

  private int scale = 3;

  private record Pair(int left, long right) {}

  private static <R> R check(Call<R> call) {
    return Oracle.check(Gpu.jvm(), call);
  }

  @Kernel
  private static void counters(int from, int to, int step, int[] visits) {
    for (@Parallel int i = from; i < to; i += step) visits[i - from]++;
    for (@Parallel int i = to - 1; i >= from; i -= step) visits[i - from] += 2;
    for (@Parallel long i = from; i <= to - 1L; i++) visits[(int) (i - from)] += 4;
    for (@Parallel int i = to - from; i > 0; i--) visits[i - 1] += 8;
    for (@Parallel int i = 0, n = to - from; i != n; i++) visits[i] += 16;
  }

  @Test
  void everyFormOfCounterVisitsEachIndexOnce() {
    for (int count : new int[] {0, 1, 2, 7, 100}) {
      check(Call.of(JvmLoopsTest::counters, 10, 10 + count, 3, new int[count]));
    }
    check(
        Call.of(JvmLoopsTest::counters, Integer.MAX_VALUE - 30, Integer.MAX_VALUE, 1, new int[30]));
  }

  @Kernel
  static long[] reductions(int[] data, @Reduce int[] bins) {
    @Reduce int sum = 100;
    @Reduce long product = 3;
    @Reduce int count = 0;
    @Reduce double least = 99;
    @Reduce int bits = 0;
    @Reduce float best = -99;
    @Reduce int where = -1;
    for (@Parallel int i = 0; i < data.length; i++) {
      sum -= data[i];
      product = (data[i] | 1) * product;
      if (data[i] > 0) count++;
      least = Math.min(least, data[i]);
      bits ^= data[i];
      bins[data[i] & 7]++;
      if (data[i] > best) {
        best = data[i];
        where = i;
      }
    }
    return new long[] {sum, product, count, (long) least, bits, (long) best, where};
  }

  @Test
  void reductionsKeepTheirInitialValuesAndTies() {
    check(Call.of(JvmLoopsTest::reductions, DATA, new int[] {1, 2, 3, 4, 5, 6, 7, 8}));
    check(Call.of(JvmLoopsTest::reductions, new int[0], new int[8]));
  }

  @Kernel
  static int meet(int[] data, CountDownLatch both, Set<Thread> threads, @Reduce int[] bins) {
    @Reduce int sum = 0;
    @Reduce int best = 0;
    for (@Parallel int value : data) {
      if (threads.add(Thread.currentThread())) both.countDown();
      await(both);
      sum += value;
      bins[0] += value;
      if (best < value) best = value;
    }
    return sum + best;
  }

  private static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(30, TimeUnit.SECONDS)).as("a second thread joins in").isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void loopsOfHelpersRunOnSeveralThreads() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two cores");
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    int result =
        Gpu.jvm().run(Call.of(() -> meet(DATA, new CountDownLatch(2), threads, new int[1])));
    assertThat(result).isEqualTo(IntStream.of(DATA).sum() + IntStream.of(DATA).max().orElseThrow());
  }

  @Kernel
  void instance(int[] out) {
    for (@Parallel int y = 0; y < 10; y++) {
      for (@Parallel int x = 0; x < 10; x++) {
        Pair pair = new Pair(x, y);
        int row = y;
        Supplier<Integer> term = () -> scale * row;
        out[y * 10 + x] = pair.left + (int) pair.right() + term.get();
      }
    }
    scale++;
  }

  @Test
  void twinsReachPrivateMembersAndLambdas() {
    check(Call.of(new JvmLoopsTest()::instance, new int[100]));
  }

  @Test
  void nestedLaunchesStayOnTheJvm() {
    int[] out = new int[100];
    Gpu.jvm().run(Call.of(() -> Gpu.forEach(out.length, i -> out[i] = i * i)));
    assertThat(out[99]).isEqualTo(99 * 99);
  }

  @Kernel
  static void shift(int[] from, int[] to) {
    for (@Parallel int i = 0; i < to.length; i++) to[i] = from[i + 1];
  }

  @Test
  void faultsPointAtTheUsersMethod() {
    assertThatThrownBy(() -> Gpu.jvm().run(Call.of(JvmLoopsTest::shift, new int[8], new int[8])))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 8 out of bounds for length 8")
        .satisfies(
            thrown ->
                assertThat(thrown.getStackTrace()[0].toString())
                    .startsWith("dev.merapi.JvmLoopsTest.shift(JvmLoopsTest.java:"));
  }

  @Kernel
  static void endless(int[] data) {
    for (@Parallel int i = 0; i < data.length; i++) {
      while (data[i] >= 0) data[i] ^= 1;
    }
  }

  @Test
  void anInterruptStopsAnEndlessKernel() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Gpu.jvm().run(Call.of(JvmLoopsTest::endless, new int[8])))
        .isInstanceOf(GpuException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void asArrayAndTheDeviceArrayShowTheSameElements() {
    try (IntArray whole = DeviceArrays.ints(null, new int[] {1, 2, 3, 4, 5})) {
      int seen =
          Gpu.jvm()
              .run(
                  Call.of(
                      () -> {
                        int[] middle = whole.slice(1, 4).asArray();
                        whole.set(2, 30);
                        shift(new int[] {0, middle[1], 7, 8}, middle);
                        return whole.get(1) + whole.toArray()[3];
                      }));
      assertThat(seen).isEqualTo(38);
      assertThat(whole.toArray()).containsExactly(1, 30, 7, 8, 5);
      assertThatThrownBy(whole::asArray).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void overlappingArgumentsKeepTheLoopInOrder() {
    int[] data = IntStream.range(0, 100_000).toArray();
    Gpu.jvm().run(Call.of(JvmLoopsTest::carry, data, data));
    assertThat(data).containsOnly(0);
  }

  @Kernel
  static void carry(int[] from, int[] to) {
    for (@Parallel int i = 1; i < to.length; i++) to[i] = from[i - 1];
  }

  @Test
  void aProvableRaceIsRefusedAsOnAGpu() {
    int[] bins = new int[8];
    int[] data = DATA;
    assertThatThrownBy(() -> Gpu.jvm().run(Call.forEach(data.length, i -> bins[data[i] & 7]++)))
        .isInstanceOf(KernelCompileException.class);
  }

  interface Step {
    void take(int[] values, int i);
  }

  record Untranslatable() implements Step {
    @Override
    public void take(int[] values, int i) {
      values[i] = String.valueOf(i).hashCode();
    }
  }

  record Racing() implements Step {
    @Override
    public void take(int[] values, int i) {
      values[i] = values[i - 1] + 1;
    }
  }

  static void takeSteps(Step step, int[] values) {
    for (@Parallel int i = 1; i < values.length; i++) step.take(values, i);
  }

  @Test
  void theRulesStillHoldAfterALaunchThatCannotBeTranslated() {
    int[] values = new int[100];
    Call<?> tolerated = Call.of(JvmLoopsTest::takeSteps, new Untranslatable(), values);
    assertThat(Oracle.refusal(tolerated)).doesNotContain("MERAPI038");
    Oracle.check(Gpu.jvm(), tolerated);
    assertThatThrownBy(() -> Gpu.jvm().run(Call.of(JvmLoopsTest::takeSteps, new Racing(), values)))
        .isInstanceOf(KernelCompileException.class)
        .hasMessageContaining("MERAPI038");
  }
}
