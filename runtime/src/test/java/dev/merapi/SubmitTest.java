package dev.merapi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@link QueueHistoryTest} leaves to chance or cannot see. */
class SubmitTest {
  private static int ticks;

  private final Device device = Gpu.device();
  private CompletableFuture<?> holdUp = CompletableFuture.completedFuture(null);

  /** Keeps later calls waiting until {@link #release}. */
  private void holdUpQueue() {
    holdUp = device.submit(StoppingTest.longLoopOfLoops());
  }

  @AfterEach
  void release() {
    holdUp.cancel(true);
  }

  static final class Vector {
    int[] data = new int[4];
    int last;
  }

  static int[] copy(Vector in, Vector out) {
    for (@Parallel int i = 0; i < 4; i++) {
      out.data[i] = in.data[i] + in.last;
    }
    out.last = in.last;
    return in.data;
  }

  @Test
  void anInputIsCapturedThoughItsClassIsThatOfTheOutput() {
    Vector in = new Vector();
    List<Vector> outs = List.of(new Vector(), new Vector());
    List<CompletableFuture<int[]>> calls = new ArrayList<>();
    holdUpQueue();
    for (Vector out : outs) {
      in.data[3] += 10;
      in.last++;
      calls.add(device.submit(Call.of(SubmitTest::copy, in, out)));
    }
    in.data[3] = -1;
    release();
    assertThat(calls).allMatch(call -> call.join() == in.data);
    assertThat(outs).extracting(out -> out.data[3]).containsExactly(11, 22);
  }

  @Test
  void longRowsAreCapturedToo() {
    int[][] rows = {new int[1 << 17], {0, 0}};
    int[] out = new int[2];
    holdUpQueue();
    rows[0][1] = 5;
    CompletableFuture<Void> call = device.submit(Call.forEach(2, i -> out[i] = rows[i][1] + 1));
    rows[0][1] = 7;
    rows[1] = null;
    release();
    call.join();
    assertThat(out).containsExactly(6, 1);
  }

  static void tick(int[] seen) {
    for (@Parallel int i = 0; i < seen.length; i++) {
      seen[i] = ticks;
    }
    ticks++;
  }

  @Test
  void aFieldThatTheHostChangedKeepsItsValue() {
    int[][] seen = new int[6][1];
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    ticks = 0;
    holdUpQueue();
    for (int call = 0; call < seen.length; call++) {
      calls.add(device.submit(Call.of(SubmitTest::tick, seen[call])));
      if (call == 3) {
        ticks = 2;
      }
    }
    ticks = -9;
    release();
    calls.forEach(CompletableFuture::join);
    assertThat(seen).isDeepEqualTo(new int[][] {{0}, {1}, {2}, {3}, {2}, {3}});
    assertThat(ticks).isEqualTo(-9);
  }

  @Test
  void theHostMaySetAFieldBackOrAddToIt() {
    int[][] seen = new int[5][1];
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    holdUpQueue();
    for (int call = 0; call < seen.length; call++) {
      ticks = call < 3 ? 0 : ticks + 10;
      calls.add(device.submit(Call.of(SubmitTest::tick, seen[call])));
    }
    release();
    calls.forEach(CompletableFuture::join);
    assertThat(seen).isDeepEqualTo(new int[][] {{0}, {0}, {0}, {11}, {22}});
    assertThat(ticks).isEqualTo(23);
  }

  @Test
  void aStoppedCallTakesBackItsStoreAndThoseThatFollow() {
    ticks = 0;
    holdUpQueue();
    List<CompletableFuture<Void>> calls =
        Stream.generate(() -> device.submit(Call.of(SubmitTest::tick, new int[1])))
            .limit(3)
            .toList();
    calls.get(1).cancel(true);
    assertThat(ticks).isEqualTo(1);
    release();
    assertThatThrownBy(calls.get(2)::join).isInstanceOf(CancellationException.class);
    calls.get(0).join();
    assertThat(ticks).isEqualTo(1);
  }

  @Test
  void aCallOwnsOnlyTheRowsThatItWrites() {
    int[][] table = new int[4][2];
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    holdUpQueue();
    for (int row : new int[] {1, 2, 3}) {
      table[0][1] = row;
      calls.add(device.submit(Call.forEach(2, i -> table[row][i] = 2 * table[0][i])));
    }
    table[0][1] = -1;
    release();
    calls.forEach(CompletableFuture::join);
    assertThat(table).isDeepEqualTo(new int[][] {{0, -1}, {0, 2}, {0, 4}, {0, 6}});
  }

  static void increment(int[] in, int[] out, boolean inPlace) {
    int[] target = inPlace ? in : out;
    for (@Parallel int i = 0; i < in.length; i++) {
      target[i] = in[i] + 1;
    }
  }

  @Test
  void aCallOwnsOnlyTheArrayThatItChooses() {
    int[] in = {1};
    int[] out = {0};
    holdUpQueue();
    CompletableFuture<Void> call = device.submit(Call.of(SubmitTest::increment, in, out, false));
    in[0] = 7;
    release();
    call.join();
    assertThat(out).containsExactly(2);
  }

  @Test
  void aCallThatIsRefusedFailsTheUsersOfItsOutput() {
    for (Device on : List.of(device, Gpu.jvm())) {
      Vector out = new Vector();
      int[] data = out.data;
      Call<Integer> sum = Call.reduceInts(4, 0, i -> data[i], Integer::sum);
      var refused = on.submit(Call.forEach(3, i -> out.data[i + 1] = out.data[i] + 1));
      assertThatThrownBy(() -> on.run(sum)).isInstanceOf(KernelCompileException.class);
      assertThat(on.run(sum)).isZero();
      assertThatThrownBy(refused::join).hasCauseInstanceOf(KernelCompileException.class);
    }
  }

  @Test
  void aKernelThatOnlyTheJvmRunsWaitsForWhatItReachesThroughAList() {
    int[] in = new int[1];
    int[] out = new int[1];
    List<int[]> list = List.of(in);
    Call<Void> read = Call.forEach(1, i -> out[i] = list.get(0)[i]);
    Gpu.jvm().run(read);
    holdUpQueue();
    CompletableFuture<Void> write = device.submit(Call.forEach(1, i -> in[i] = 5));
    var unused = holdUp.completeOnTimeout(null, 50, MILLISECONDS);
    Gpu.jvm().run(read);
    write.join();
    assertThat(out).containsExactly(5);
  }

  private static CompletableFuture<Void> countUp(int[] count, int times) {
    return times == 0
        ? CompletableFuture.completedFuture(null)
        : Gpu.jvm()
            .submit(Call.forEach(1, i -> count[i]++))
            .thenCompose(done -> countUp(count, times - 1));
  }

  @Test
  void stagesThatEachSubmitTheNextCallDoNotOverflowTheStack() {
    int[] count = {0};
    countUp(count, 5000).join();
    assertThat(count).containsExactly(5000);
  }

  @Test
  void theCallsOfSeveralThreadsTakeTurnsAtAField() {
    int[][] seen = new int[400][1];
    ticks = 0;
    Arrays.stream(seen)
        .parallel()
        .map(own -> device.submit(Call.of(SubmitTest::tick, own)))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(Arrays.stream(seen).mapToInt(own -> own[0]).sorted().toArray())
        .isEqualTo(IntStream.range(0, seen.length).toArray());
    assertThat(ticks).isEqualTo(seen.length);
  }

  static void divide(IntArray values, int divisor) {
    for (@Parallel int i = 0; i < values.length(); i++) {
      values.set(i, i / divisor);
    }
  }

  private boolean reports(Device on, Consumer<CompletableFuture<Void>> look) {
    try (IntArray values = on.ints(4)) {
      look.accept(on.submit(Call.of(SubmitTest::divide, values, 0)));
      Throwable thrown = catchThrowable(() -> values.get(0));
      assertThat(values.get(0)).isZero();
      return !(thrown instanceof ArithmeticException);
    }
  }

  @Test
  // Dropping futures and exceptions unread is what is being tested.
  @SuppressWarnings({"FutureReturnValueIgnored", "CheckReturnValue"})
  void aFailureIsReportedOnlyByReachingUserCode() {
    List<Consumer<CompletableFuture<Void>>> reporting =
        List.of(
            call -> catchThrowable(call::join),
            call -> catchThrowable(() -> call.thenRun(() -> {}).get(60, SECONDS)),
            call -> call.thenRun(() -> {}).exceptionally(failure -> null).join(),
            call -> call.handleAsync((value, failure) -> 0).join(),
            call -> call.exceptionallyCompose(failure -> holdUp.thenRun(() -> {})).join(),
            call -> catchThrowable(call.minimalCompletionStage().toCompletableFuture()::join),
            call -> catchThrowable(CompletableFuture.allOf(call)::get));
    List<Consumer<CompletableFuture<Void>>> silent =
        List.of(
            call -> {},
            call -> call.thenRun(() -> {}),
            call -> call.orTimeout(60, SECONDS),
            call -> CompletableFuture.allOf(call),
            CompletableFuture::toString,
            CompletableFuture::isCompletedExceptionally);
    for (Device on : List.of(device, Gpu.jvm())) {
      assertThat(reporting).allMatch(look -> reports(on, look));
      assertThat(silent).noneMatch(look -> reports(on, look));
    }
  }

  static void storeThenChurn(int[] marks, IntArray values, int rounds) {
    marks[0] = 1;
    for (int round = 0; round < rounds; round++) {
      for (@Parallel int i = 0; i < values.length(); i++) {
        values.set(i, 31 * values.get(i) + 1);
      }
    }
    marks[1] = 1;
  }

  @Test
  void aCompletedFutureHasGivenBackItsArrays() {
    List<Consumer<CompletableFuture<Void>>> stops =
        List.of(
            call -> call.cancel(false),
            call -> call.completeOnTimeout(null, 20, MILLISECONDS).join(),
            call -> call.completeAsync(() -> null).join(),
            call -> call.obtrudeValue(null),
            call ->
                assertThatThrownBy(call.orTimeout(20, MILLISECONDS)::join)
                    .hasCauseInstanceOf(TimeoutException.class));
    try (IntArray values = device.ints(1 << 10)) {
      int[] marks = new int[2];
      device.run(Call.of(SubmitTest::storeThenChurn, marks, values, 1));
      for (Consumer<CompletableFuture<Void>> stop : stops) {
        Arrays.fill(marks, 0);
        stop.accept(device.submit(Call.of(SubmitTest::storeThenChurn, marks, values, 5_000_000)));
        assertThat(marks).containsOnly(0);
        Arrays.fill(marks, 7);
        // Host access waits for the call to end.
        values.set(0, 0);
        assertThat(marks).containsOnly(7);
      }
    }
  }

  static void readThenStore(int[] marks, IntArray values, int divisor) {
    for (@Parallel int i = 0; i < marks.length; i++) {
      values.set(i, marks[i]);
    }
    marks[2] = values.get(0) + 1;
    divide(values, divisor);
  }

  @Test
  void aStoreToAnUploadedArrayIsTakenBack() {
    int[] marks = new int[4];
    try (IntArray values = device.ints(4)) {
      Call<Void> call = Call.of(SubmitTest::readThenStore, marks, values, 0);
      assertThatThrownBy(device.submit(call)::join).hasCauseInstanceOf(ArithmeticException.class);
      assertThatThrownBy(() -> device.run(call)).isInstanceOf(ArithmeticException.class);
    }
    assertThat(marks).containsOnly(0);
  }

  @Test
  void aTimeoutThatNobodySawFailsTheNextUse() {
    int[] seen = new int[1];
    holdUpQueue();
    CompletableFuture<Void> call = device.submit(Call.of(SubmitTest::tick, seen));
    call.completeExceptionally(new TimeoutException());
    release();
    assertThatThrownBy(() -> Gpu.launch(SubmitTest::tick, seen))
        .isInstanceOf(TimeoutException.class);
    Gpu.launch(SubmitTest::tick, seen);
  }

  @Test
  void stagesMayWaitForLaterStagesAndForTheQueue() throws Exception {
    try (IntArray values = device.ints(4)) {
      Call<Void> increment = Call.forEach(4, i -> values.set(i, values.get(i) + 1));
      holdUpQueue();
      List<CompletableFuture<Void>> calls =
          IntStream.range(0, 3000).mapToObj(call -> device.submit(increment)).toList();
      CompletableFuture<?>[] stages = new CompletableFuture<?>[calls.size()];
      for (int call = stages.length - 1; call >= 0; call--) {
        CompletableFuture<?> later = call < 20 ? CompletableFuture.allOf(stages[call + 1]) : null;
        stages[call] =
            calls.get(call).thenApply(done -> later == null ? values.get(0) : later.join());
      }
      release();
      CompletableFuture.allOf(stages).get(120, SECONDS);
      assertThat(stages[20].join()).isEqualTo(3000);
    }
  }

  /** Fails with an exception of its own, on arrays that its class holds, and tells nobody. */
  public static final class Plugin implements Runnable {
    static final int[] PLAIN = new int[4];
    static final IntArray RESIDENT = Gpu.ints(4);
    static int runs;

    @SuppressWarnings("serial")
    static final class Refusal extends RuntimeException {}

    static void refuse(int at) {
      runs++;
      for (@Parallel int i = 0; i < PLAIN.length; i++) {
        if (i == at) {
          throw new Refusal();
        }
        PLAIN[i] = i;
        RESIDENT.set(i, i);
      }
    }

    @Override
    public void run() {
      var unused = Gpu.device().submit(Call.of(Plugin::refuse, 2));
    }
  }

  private static WeakReference<ClassLoader> runPlugin() throws Exception {
    URL[] classes = {SubmitTest.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader =
        new URLClassLoader(classes, SubmitTest.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(SubmitTest.class.getName())) {
              return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
          }
        }) {
      ((Runnable) loader.loadClass(Plugin.class.getName()).getConstructor().newInstance()).run();
      Gpu.launch(SubmitTest::tick, new int[1]);
      return new WeakReference<>(loader);
    }
  }

  @Test
  void aFailureThatIsNeverReportedPinsNoClassLoader() throws Exception {
    WeakReference<ClassLoader> loader = runPlugin();
    for (int round = 0; round < 20 && !loader.refersTo(null); round++) {
      Thread.sleep(20);
      System.gc();
    }
    assertThat(loader.get()).isNull();
  }
}
