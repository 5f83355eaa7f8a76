package dev.merapi.internal.vulkan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessLockTest {
  private static final long FOREVER = TimeUnit.HOURS.toNanos(1);

  @TempDir Path folder;

  @Test
  void theSecondWaitsForTheFirst() {
    ProcessLock first = new ProcessLock(folder.resolve("lock"), FOREVER);
    CompletableFuture<Void> second =
        CompletableFuture.runAsync(
            () -> new ProcessLock(folder.resolve("lock"), FOREVER).release());
    assertThatThrownBy(() -> second.get(100, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    first.release();
    second.join();
  }

  @Test
  void aStuckHolderOrAMissingFolderStopsNobody() {
    ProcessLock stuck = new ProcessLock(folder.resolve("lock"), FOREVER);
    new ProcessLock(folder.resolve("lock"), 1000).release();
    new ProcessLock(folder.resolve("missing/lock"), FOREVER).release();
    stuck.release();
    assertThat(folder.toFile().list()).containsExactly("lock");
  }
}
