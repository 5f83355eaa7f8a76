package dev.merapi;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  /** In the background its failures are swallowed, so only this shows that it runs at all. */
  @Test
  void runsToItsEndBesideRealLaunches() {
    assumeTrue(Gpu.device().engine() != null, "the JVM device has no rehearsal");
    CompletableFuture<Void> rehearsal =
        CompletableFuture.runAsync(() -> new Rehearsal(Gpu.device().engine()).run(60));
    int[] counts = new int[100];
    do {
      Oracle.check(Call.forEach(counts.length, i -> counts[i] += i));
    } while (!rehearsal.isDone());
    rehearsal.join();
  }
}
