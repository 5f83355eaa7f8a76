package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.verify.LaunchVerifier;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kernels beside a thread that keeps counting in an element which they leave alone. */
class LostWritesTest {
  private static final SeparateDevice STAGED = SeparateDevice.with("merapi.target", "minimal");
  private static final SeparateDevice SMALL = SeparateDevice.with("merapi.memory", "2m");
  private static final int LENGTH = 100_000;
  private static final int ROUNDS = 4;

  private final int[] values = new int[LENGTH];

  static Stream<Device> devices() {
    return Stream.of(Gpu.device(), STAGED.device(), Gpu.jvm());
  }

  @AfterAll
  static void close() {
    STAGED.close();
    SMALL.close();
  }

  /**
   * Repeats a launch while another thread runs a step.
   *
   * @param step stores the next count, and returns the one that it found there
   */
  static void beside(IntUnaryOperator step, Runnable launch) {
    AtomicBoolean isOver = new AtomicBoolean();
    AtomicInteger count = new AtomicInteger();
    IntConsumer counting = next -> assertThat(step.applyAsInt(next)).isEqualTo(next - 1);
    CompletableFuture<Void> neighbour =
        CompletableFuture.runAsync(
            () -> {
              while (!isOver.get()) {
                counting.accept(count.incrementAndGet());
                LockSupport.parkNanos(1000);
              }
            },
            task -> new Thread(task).start());
    try {
      for (int round = 0; round < ROUNDS; round++) {
        launch.run();
      }
    } finally {
      isOver.set(true);
    }
    neighbour.join();
    counting.accept(count.incrementAndGet());
  }

  static IntUnaryOperator countIn(int[] array, int index) {
    return next -> Atomic.exchange(array, index, next);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aScatter(Device device) {
    int[] places = IntStream.range(0, LENGTH).filter(i -> i != 777).toArray();
    Call<?> scatter = Call.forEach(places.length, i -> values[places[i]] = 7);
    beside(countIn(values, 777), () -> device.run(scatter));
    assertThat(IntStream.of(places).map(i -> values[i]).distinct()).containsExactly(7);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aSubmittedStride(Device device) {
    Call<?> evens = Call.forEach(LENGTH / 2, i -> values[2 * i] += i);
    beside(countIn(values, 5001), () -> device.submit(evens).join());
    assertThat(values[5002]).isEqualTo(ROUNDS * 2501);
  }

  @Test
  void aConditionalStoreThatIsStreamed() {
    int[] large = new int[1 << 20];
    Call<?> call =
        Call.forEach(
            large.length,
            i -> {
              if (i != 700_001) large[i] += i;
            });
    beside(countIn(large, 700_001), () -> SMALL.device().run(call));
    assertThat(large[700_002]).isEqualTo(ROUNDS * 700_002);
  }

  static void block(int[] image, int width, int from, int to) {
    for (@Parallel int y = from; y < to; y++) {
      for (@Parallel int x = from; x < to; x++) image[y * width + x]++;
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aBlockOfAnImage(Device device) {
    Call<?> call = Call.of(LostWritesTest::block, values, 300, 1, 299);
    beside(countIn(values, 300 * 100), () -> device.run(call));
    assertThat(values[300 * 100 + 1]).isEqualTo(ROUNDS);
  }

  static void addToRows(int[][] rows, int from, int to) {
    for (@Parallel int i = from; i < to; i++) {
      for (int j = 0; j < rows[i].length; j++) rows[i][j]++;
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void rowsShortAndLong(Device device) {
    for (int width : new int[] {3, 100, 700}) {
      int[][] rows = new int[200][width];
      Call<?> call = Call.of(LostWritesTest::addToRows, rows, 0, 199);
      beside(countIn(rows[199], 2), () -> device.run(call));
      assertThat(Arrays.stream(rows, 0, 199).flatMapToInt(IntStream::of).distinct())
          .containsExactly(ROUNDS);
    }
  }

  static int addToRowsAndRead(int[][] rows) {
    for (@Parallel int i = 0; i < rows.length; i++) rows[i][0]++;
    return rows[rows[0][0]][0];
  }

  @Test
  void shortRowsThatTheHostThenReads() {
    int[][] rows = new int[200][5];
    beside(countIn(rows[9], 1), () -> Gpu.launch(LostWritesTest::addToRowsAndRead, rows));
    assertThat(rows[199][0]).isEqualTo(ROUNDS);
  }

  static void histogram(int count, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < count; i++) bins[i & 62]++;
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aReducedArray(Device device) {
    int[] bins = new int[64];
    Call<?> call = Call.of(LostWritesTest::histogram, 64_000, bins);
    beside(countIn(bins, 7), () -> device.run(call));
    assertThat(bins[6]).isEqualTo(ROUNDS * 2000);
  }

  static void markEvens(Grid grid, int[] out) {
    Atomic.add(out, 2 * grid.x(), 1);
  }

  @Test
  void aGridKernelsAtomics() {
    Call<?> call = Call.of(LostWritesTest::markEvens, Grid.of(1024), values);
    beside(countIn(values, 11), () -> Gpu.device().run(call));
    assertThat(values[10]).isEqualTo(ROUNDS);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void atomicSumsOfSeveralLaunchesAddUp(Device device) {
    float[][] rows = new float[2][3];
    int[] bits = new int[1];
    IntStream.range(0, 60)
        .parallel()
        .forEach(
            k ->
                device.run(
                    Call.forEach(
                        100,
                        i -> {
                          Atomic.add(values, i & 1, 1);
                          Atomic.add(rows[i & 1], 2, 0.5f);
                          Atomic.or(bits, 0, 1 << k % 30);
                        })));
    assertThat(values).startsWith(3000, 3000, 0);
    assertThat(rows[1]).containsExactly(0, 0, 1500);
    assertThat(bits).containsExactly((1 << 30) - 1);
  }

  @Test
  void theHostCopiesAnElementOfAnArrayThatTheJvmDeviceBorrowed() {
    try (IntArray shared = Gpu.ints(LENGTH)) {
      Call<?> evens = Call.forEach(LENGTH / 2, i -> shared.asArray()[2 * i]++);
      IntUnaryOperator copying =
          next -> {
            int found = shared.slice(1, 2).toArray()[0];
            shared.set(1, next);
            return found;
          };
      beside(copying, () -> Gpu.jvm().run(evens));
      int[] all = shared.toArray();
      assertThat(IntStream.range(0, LENGTH / 2).map(i -> all[2 * i]).distinct())
          .containsExactly(ROUNDS);
    }
  }

  /** Runs an action on another thread while the JVM device has an array as a plain one. */
  private static void whileBorrowed(IntArray shared, Runnable action) {
    Gpu.jvm()
        .run(
            Call.forEach(
                1,
                i -> {
                  int[] borrowed = shared.asArray();
                  borrowed[0]++;
                  CompletableFuture.runAsync(action).join();
                  borrowed[1]++;
                }));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aLaunchWritesAnArrayThatTheJvmDeviceBorrowed(Device device) {
    for (Device home : List.of(device, Gpu.jvm())) {
      try (IntArray shared = home.ints(8)) {
        IntArray in = shared.slice(2, 4);
        IntArray out = shared.slice(4, 6);
        Call<?> doubling = Call.forEach(2, i -> out.set(i, 2 * in.get(i)));
        whileBorrowed(
            shared,
            () -> {
              shared.set(2, 10);
              Atomic.add(shared, 3, 20);
              device.run(doubling);
              shared.set(6, shared.get(4) + 1);
              shared.set(2, 30);
              CompletableFuture<?> queued = device.submit(doubling);
              shared.slice(7, 8).copyFrom(new int[] {shared.get(4) + 1});
              queued.join();
            });
        assertThat(shared.toArray()).containsExactly(1, 1, 30, 20, 60, 40, 21, 61);
      }
    }
  }

  @Test
  void verifyingLeavesOtherElementsAlone() {
    int[] few = new int[2000];
    Call<?> evens = Call.forEach(few.length / 2, i -> few[2 * i]++);
    EngineBackend backend = new EngineBackend(STAGED.engine());
    beside(countIn(few, 11), () -> LaunchVerifier.run(evens.invocation(), backend));
    assertThat(few[10]).isEqualTo(ROUNDS);
  }

  static void storeThenFault(int[] array, int[] places) {
    array[0] = 1;
    array[array.length - 1] = 1;
    for (@Parallel int i = 0; i < places.length; i++) Atomic.add(array, places[i], 1);
  }

  @Test
  void aFaultUndoesOnlyTheKernelsStores() {
    int[] places = {1, -1};
    beside(
        countIn(values, 9),
        () ->
            assertThatThrownBy(() -> Gpu.launch(LostWritesTest::storeThenFault, values, places))
                .isInstanceOf(ArrayIndexOutOfBoundsException.class));
    assertThat(values[0] | values[1] | values[LENGTH - 1]).isZero();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theHostSetsAnElementOfAPageThatAKernelWrites(Device device) {
    try (IntArray shared = Gpu.ints(4096)) {
      Call<?> evens = Call.forEach(2048, i -> shared.set(2 * i, shared.get(2 * i) + 1));
      IntUnaryOperator atBothEnds =
          next -> {
            int found = shared.get(4095);
            shared.set(1, next);
            shared.set(4095, next);
            return found;
          };
      beside(atBothEnds, () -> device.run(evens));
      assertThat(IntStream.range(0, 2048).map(i -> shared.get(2 * i)).distinct())
          .containsExactly(ROUNDS);
    }
  }
}
