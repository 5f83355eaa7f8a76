package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The host, serial code and parallel loops update the same elements atomically, all at once. */
class ConcurrentAtomicsTest {
  private static final SeparateDevice STAGED = SeparateDevice.with("merapi.target", "minimal");
  private static final int ROUNDS = 100;

  static Stream<Device> devices() {
    return Stream.of(Gpu.device(), STAGED.device(), Gpu.jvm());
  }

  @AfterAll
  static void close() {
    STAGED.close();
  }

  /** Repeats a step while two threads each repeat a launch, and returns the number of steps. */
  private static int countBeside(int rounds, Runnable launch, Runnable step) {
    Runnable launches = () -> IntStream.range(0, rounds).forEach(round -> launch.run());
    CompletableFuture<Void> both =
        CompletableFuture.allOf(
            CompletableFuture.runAsync(launches, task -> new Thread(task).start()),
            CompletableFuture.runAsync(launches, task -> new Thread(task).start()));
    int steps = 0;
    for (; !both.isDone(); steps++) {
      step.run();
    }
    both.join();
    return steps;
  }

  @Test
  void theHostAddsToAPlainArrayWhileItIsCopiedBack() {
    int[] counts = new int[100_000];
    SplittableRandom random = new SplittableRandom(1);
    int steps =
        countBeside(
            10,
            () -> Gpu.forEach(counts.length, i -> Atomic.add(counts, i, 1)),
            () -> Atomic.add(counts, random.nextInt(counts.length), 1));
    assertThat(IntStream.of(counts).sum()).isEqualTo(20 * counts.length + steps);
  }

  static void countLaunch(int[] counts) {
    Atomic.add(counts, 0, 1);
    for (@Parallel int i = 0; i < 8; i++) Atomic.add(counts, 1, 1);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void serialCodeAddsToAPlainArray(Device device) {
    int[] counts = new int[2];
    Call<?> call = Call.of(ConcurrentAtomicsTest::countLaunch, counts);
    int steps = countBeside(ROUNDS, () -> device.run(call), () -> Atomic.add(counts, 0, 1));
    assertThat(counts).containsExactly(2 * ROUNDS + steps, 16 * ROUNDS);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theHostAddsToADeviceArray(Device device) {
    try (IntArray counts = device.ints(2)) {
      Call<?> call = Call.of(() -> countLaunch(counts.asArray()));
      Runnable launch =
          () -> {
            device.run(call);
            device.submit(call).join();
          };
      Runnable step =
          () -> {
            Atomic.add(counts, 0, 1);
            assertThat(Atomic.get(counts, 1)).isBetween(0, 32 * ROUNDS);
          };
      int steps = countBeside(ROUNDS, launch, step);
      assertThat(counts.toArray()).containsExactly(4 * ROUNDS + steps, 32 * ROUNDS);
    }
  }

  static int takeTurns(int[] state, int[] even, int[] odd, float[][] sums) {
    int[] own = new int[1];
    for (int round = 0; round < 3; round++) {
      int ticket = Atomic.add(state, 0, 1);
      int[] target = ticket % 2 == 0 ? even : odd;
      for (@Parallel int i = 0; i < target.length; i++) target[i] += ticket + i;
      if (Atomic.compareAndExchange(state, 1, round, 5) == 0) {
        Atomic.add(sums[round % 2], 0, 0.5f);
      }
      Atomic.max(target, 1, 6);
      Atomic.add(own, 0, Atomic.get(state, 0));
    }
    Atomic.setRelease(state, 2, own[0]);
    return Atomic.exchange(state, 0, -1);
  }

  @Test
  void serialAtomicsGiveTheJvmsValues() {
    List<Object[]> results = new ArrayList<>();
    for (Device device : List.of(Gpu.jvm(), Gpu.device())) {
      int[] state = {2, 0, 0};
      int[] even = new int[4];
      int[] odd = new int[4];
      float[][] sums = new float[2][1];
      int last = device.run(Call.of(ConcurrentAtomicsTest::takeTurns, state, even, odd, sums));
      results.add(new Object[] {state, even, odd, sums, last});
    }
    assertThat(results.get(1)).isEqualTo(results.get(0));
  }
}
