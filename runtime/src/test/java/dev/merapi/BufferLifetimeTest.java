package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.kernel.IntArray;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bulk copies with buffers whose memory can be freed, or that belong to one thread. */
class BufferLifetimeTest {
  /** Long enough for the copying threads to take part. */
  private static final int LENGTH = 1 << 21;

  private final int[] ramp = IntStream.range(0, LENGTH).toArray();
  private final IntArray array = Gpu.ints(ramp);

  @AfterEach
  void close() {
    array.close();
  }

  private static AutoCloseable arena(String factory) throws ReflectiveOperationException {
    assumeTrue(Runtime.version().feature() >= 22, "arenas need Java 22");
    return (AutoCloseable) api("Arena").getMethod(factory).invoke(null);
  }

  private static ByteBuffer allocate(AutoCloseable arena) throws ReflectiveOperationException {
    Object segment = api("Arena").getMethod("allocate", long.class).invoke(arena, 4L * LENGTH);
    Object buffer = api("MemorySegment").getMethod("asByteBuffer").invoke(segment);
    return ((ByteBuffer) buffer).order(ByteOrder.nativeOrder());
  }

  private static Class<?> api(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ofConfined", "ofShared"})
  void anArenasBufferWorksUntilItIsClosed(String factory) throws Exception {
    ByteBuffer buffer;
    try (AutoCloseable arena = arena(factory);
        IntArray other = Gpu.ints(LENGTH)) {
      buffer = allocate(arena);
      array.copyTo(buffer);
      other.copyFrom(buffer.flip());
      assertThat(other.toArray()).isEqualTo(ramp);
    }
    buffer.clear();
    for (IntArray part : new IntArray[] {array, array.slice(0, 1)}) {
      assertThatIllegalStateException().isThrownBy(() -> part.copyTo(buffer));
      assertThatIllegalStateException().isThrownBy(() -> part.copyFrom(buffer.asIntBuffer()));
    }
    assertThat(buffer.position()).isZero();
    assertThat(array.toArray()).isEqualTo(ramp);
  }

  @Test
  void anotherThreadsConfinedBufferIsRefused() throws Exception {
    try (AutoCloseable arena = arena("ofConfined")) {
      ByteBuffer buffer = allocate(arena);
      Throwable thrown =
          CompletableFuture.supplyAsync(() -> catchThrowable(() -> array.copyFrom(buffer))).get();
      assertThat(thrown.getClass().getName()).isEqualTo("java.lang.WrongThreadException");
    }
    assertThat(array.toArray()).isEqualTo(ramp);
  }

  @Test
  void closingASharedArenaEndsTheCopiesUnderWay() throws Exception {
    AutoCloseable arena = arena("ofShared");
    ByteBuffer buffer = allocate(arena);
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> copying =
        CompletableFuture.runAsync(
            () -> {
              for (; ; started.complete(null)) {
                array.copyTo(buffer.clear());
              }
            });
    CompletableFuture.anyOf(started, copying).join();
    arena.close();
    assertThatThrownBy(copying::join).hasCauseExactlyInstanceOf(IllegalStateException.class);
    assertThat(array.toArray()).isEqualTo(ramp);
  }

  @Test
  void aReadOnlyBufferIsOnlyRead() {
    ByteBuffer zeros =
        ByteBuffer.allocateDirect(4 * LENGTH).asReadOnlyBuffer().order(ByteOrder.nativeOrder());
    assertThatThrownBy(() -> array.copyTo(zeros)).isInstanceOf(ReadOnlyBufferException.class);
    array.copyFrom(zeros);
    assertThat(array.toArray()).isEqualTo(new int[LENGTH]);
  }
}
