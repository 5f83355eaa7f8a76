package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Launches from several threads on one plain array, with atomics whose order matters. */
class AtomicOrderTest {
  private static final int THREADS = 3;
  private static final int LAUNCHES = 40;
  private static final int ALL = THREADS * LAUNCHES;

  /** Gives each launch its own number, from 0. */
  private static void fromSeveralThreads(IntConsumer launch) {
    CompletableFuture<?>[] threads = new CompletableFuture<?>[THREADS];
    Arrays.setAll(
        threads,
        thread ->
            CompletableFuture.runAsync(
                () ->
                    IntStream.range(0, LAUNCHES).forEach(i -> launch.accept(i * THREADS + thread)),
                task -> new Thread(task).start()));
    CompletableFuture.allOf(threads).join();
  }

  @Test
  void everyTicketIsTakenOnce() {
    int[] counter = new int[1];
    int[][] tickets = new int[ALL][10];
    fromSeveralThreads(
        number -> {
          int[] own = tickets[number];
          Gpu.device().run(Call.forEach(10, i -> own[i] = Atomic.add(counter, 0, 1)));
        });
    assertThat(Arrays.stream(tickets).flatMapToInt(Arrays::stream).sorted().toArray())
        .isEqualTo(IntStream.range(0, 10 * ALL).toArray());
  }

  static void countThenMaximise(int[] statistics, int number) {
    for (@Parallel int i = 0; i < 10; i++) {
      Atomic.add(statistics, 0, 1);
    }
    for (@Parallel int i = 0; i < 20; i++) {
      Atomic.max(statistics, 1, number + i);
    }
  }

  @Test
  void oneArrayTakesSeveralKindsOfUpdate() {
    int[] statistics = new int[2];
    fromSeveralThreads(
        number ->
            Gpu.device()
                .run(
                    number % 4 == 0
                        ? Call.forEach(10, i -> Atomic.add(statistics, 0, 1))
                        : Call.of(AtomicOrderTest::countThenMaximise, statistics, number)));
    assertThat(statistics).containsExactly(10 * ALL, ALL - 1 + 19);
  }

  @Test
  void twoArraysAreUsedInEitherOrder() {
    int[][] counters = new int[2][1];
    fromSeveralThreads(
        number -> {
          int[] first = counters[number % 2];
          int[] second = counters[1 - number % 2];
          int[] sums = new int[10];
          Gpu.device()
              .run(
                  Call.forEach(
                      10, i -> sums[i] = Atomic.add(first, 0, 1) + Atomic.add(second, 0, 1)));
        });
    assertThat(counters).isDeepEqualTo(new int[][] {{10 * ALL}, {10 * ALL}});
  }
}
