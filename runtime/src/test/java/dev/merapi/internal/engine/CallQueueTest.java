package dev.merapi.internal.engine;

import static dev.merapi.internal.engine.Rig.launch;
import static dev.merapi.internal.engine.Rig.ramp;
import static dev.merapi.internal.engine.Rig.submit;
import static dev.merapi.internal.engine.Shaders.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.kernel.IntArray;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallQueueTest {
  private final Engine engine = Rig.engine();
  private final IntArray ones = DeviceArrays.ints(engine, ramp(100, 0, 1));
  private final IntArray sum = DeviceArrays.ints(engine, 100);

  @Test
  void keepsOrderAndTheHostSeesEveryCall() {
    assertThat(sum.get(0)).isZero();
    List<CompletableFuture<Object>> futures = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      futures.add(submit(engine, SET, sum, ones, 1));
      futures.add(submit(engine, SET, ones, sum, 1));
    }
    assertThat(sum.get(99)).isEqualTo(2000);
    assertThat(futures.stream().map(CompletableFuture::join)).containsOnly("done");
  }

  @Test
  void aFailureReachesOnlyTheCallsThatUseItsOutput() {
    IntArray middle = DeviceArrays.ints(engine, 100);
    int[] other = new int[100];
    CompletableFuture<Object> failed = submit(engine, SHIFT, ones, middle, 1);
    submit(engine, ADD, ones, other, 1).join();
    CompletableFuture<Object> dependent = submit(engine, SET, middle, sum, 5);
    Throwable cause = catchThrowable(dependent::join).getCause();
    assertThat(cause).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThat(catchThrowable(failed::join).getCause()).isSameAs(cause);
    assertThat(other).containsOnly(1);
    assertThat(sum.toArray()).containsOnly(0);

    middle.copyFrom(new int[100]);
    submit(engine, SET, middle, sum, 5).join();
    assertThat(sum.toArray()).as("once the failure has been seen").containsOnly(5);
  }

  /** Long enough to be cancelled, but with an end, since a real GPU may be shared. */
  private static void repeatForSeconds(Runnable step) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < 5_000_000_000L) {
      step.run();
    }
  }

  @Test
  void cancellingStopsARunningCallAndSkipsAWaitingOne() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<Object> lengthy =
        submit(
            engine,
            ones,
            ones,
            launch -> {
              started.countDown();
              repeatForSeconds(() -> dispatch(launch, SLOW, ones, ones, 60_000));
            });
    CompletableFuture<Object> waiting = submit(engine, SET, sum, sum, 1);
    started.await();
    assertThat(waiting.cancel(true)).isTrue();
    assertThat(lengthy.cancel(true)).isTrue();
    assertThatThrownBy(lengthy::join).isInstanceOf(CancellationException.class);
    submit(engine, SET, sum, sum, 2).join();
    assertThat(sum.toArray()).containsOnly(2);
  }

  @Test
  void aLongCallDoesNotHoldUpTheFuturesBeforeIt() {
    for (Consumer<Launch> step :
        List.<Consumer<Launch>>of(Launch::poll, launch -> dispatch(launch, SLOW, ones, ones, 9))) {
      CountDownLatch bothQueued = new CountDownLatch(1);
      CompletableFuture<Object> first =
          submit(
              engine,
              sum,
              sum,
              launch -> {
                while (bothQueued.getCount() > 0) {
                  launch.poll();
                }
                dispatch(launch, SET, sum, sum, 1);
              });
      CompletableFuture<Object> lengthy =
          submit(engine, ones, ones, launch -> repeatForSeconds(() -> step.accept(launch)));
      bothQueued.countDown();
      assertThat(first.join()).isEqualTo("done");
      assertThat(lengthy.cancel(true)).isTrue();
    }
    assertThat(sum.toArray()).containsOnly(2);
  }

  @Test
  void aDependentStageMayLaunchAndWait() {
    CompletableFuture<Integer> stage =
        submit(engine, ADD, ones, sum, 1)
            .thenApply(
                done -> {
                  submit(engine, ADD, ones, sum, 1).join();
                  launch(launch -> dispatch(launch, ADD, ones, sum, 1));
                  return sum.get(0);
                });
    assertThat(stage.join()).isEqualTo(3);
  }

  @Test
  void closingWaitsForEarlierCalls() {
    for (int round = 0; round < 50; round++) {
      IntArray x = DeviceArrays.ints(engine, ramp(100, 1, 0));
      int[] y = new int[100];
      CompletableFuture<Object> future = submit(engine, SET, x, y, 0);
      LockSupport.parkNanos(round * 5000L);
      x.close();
      DeviceArrays.ints(engine, 100).close();
      future.join();
      assertArrayEquals(ramp(100, 1, 0), y);
    }
  }

  @Test
  void manyThreadsMixLaunchesFaultsAndSlicesOfOneArray() throws Exception {
    int threads = 64;
    IntArray shared = DeviceArrays.ints(engine, threads * 100);
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<?>> results = new ArrayList<>();
    IntStream.range(0, threads)
        .forEach(t -> results.add(pool.submit(() -> mix(t, shared.slice(t * 100, t * 100 + 100)))));
    for (Future<?> result : results) {
      result.get();
    }
    pool.shutdown();
  }

  private void mix(int thread, IntArray own) {
    int[] plain = ramp(thread * thread * 30 + 1, 1, 0);
    for (int round = 1; round <= 4; round++) {
      own.set(round, 1000);
      var unused = submit(engine, ADD, ones, own, thread);
      launch(launch -> dispatch(launch, ADD, ones, own, 1));
      launch(launch -> dispatchWithWindows(launch, SET, plain, plain, 1));
      assertThatThrownBy(() -> launch(launch -> dispatch(launch, SHIFT, ones, new int[100], 1)))
          .isInstanceOf(KernelFault.class);
      assertThat(own.get(0)).isEqualTo(round * (thread + 1));
      assertThat(own.get(round)).isEqualTo(1001 + thread);
    }
    assertArrayEquals(ramp(plain.length, 1, 4), plain);
  }
}
