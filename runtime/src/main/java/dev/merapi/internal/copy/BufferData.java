package dev.merapi.internal.copy;

import dev.merapi.translator.ir.type.Kind;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.lwjgl.system.MemoryUtil;

/**
 * A user's direct buffer, in the device's layout, for the length of one call that copies it.
 *
 * <p>It is copied by NIO's own bulk methods. They keep it from being collected, throw if its arena
 * is closed, even midway, and turn a mapped file that was cut short into an error, not a crash.
 *
 * <p>The copying threads may not touch a buffer that is confined to the caller. They reach that one
 * by its address, which is safe because only the caller could free it, and it is waiting for them.
 */
public final class BufferData implements SelfCopyingData {
  private final Thread caller = Thread.currentThread();
  private final Buffer view;
  private final Kind kind;
  private volatile boolean isConfined;

  /** Takes a {@link Buffers#view} that this thread has {@link Buffers#checkAccess checked}. */
  public BufferData(Buffer view, Kind kind) {
    this.view = view;
    this.kind = kind;
  }

  @Override
  public void toNative(int from, int count, long address) {
    copy(true, from, count, address);
  }

  @Override
  public void fromNative(int from, int count, long address) {
    copy(false, from, count, address);
  }

  private void copy(boolean toNative, int from, int count, long address) {
    Buffer other = bufferAt(address, count);
    if (!isConfined) {
      try {
        copy(toNative, view.slice(from, count), other);
        return;
      } catch (RuntimeException e) {
        if (caller.equals(Thread.currentThread()) || !isWrongThread(e)) {
          throw e;
        }
        isConfined = true;
      }
    }
    long start = MemoryUtil.memAddress(view) + (long) from * kind.bytes();
    try {
      copy(toNative, bufferAt(start, count), other);
    } finally {
      Reference.reachabilityFence(view);
    }
  }

  private static void copy(boolean toNative, Buffer users, Buffer other) {
    Buffers.copy(toNative ? users : other, toNative ? other : users);
  }

  private Buffer bufferAt(long address, int count) {
    ByteBuffer bytes = MemoryUtil.memByteBuffer(address, count * kind.bytes());
    return Buffers.view(bytes, kind, count);
  }

  /** Before Java 19, only the message tells this from a closed arena. */
  private static boolean isWrongThread(RuntimeException e) {
    return e.getClass().getName().equals("java.lang.WrongThreadException")
        || String.valueOf(e.getMessage()).contains("outside owning thread");
  }
}
