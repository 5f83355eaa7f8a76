package dev.merapi.internal.vulkan;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A turn among the processes that lock one file. Where the file cannot be locked, or not in time,
 * the holder goes ahead all the same: a stuck process must not keep others from starting.
 */
final class ProcessLock {
  private static final long POLL_NANOS = 2_000_000;

  private @Nullable FileChannel channel;

  ProcessLock(Path file, long patienceNanos) {
    long deadline = System.nanoTime() + patienceNanos;
    try {
      channel = FileChannel.open(file, CREATE, READ, WRITE, NOFOLLOW_LINKS);
      while (!tryLock(channel) && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (IOException e) {
      release();
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      // A copy of this class in another class loader has it.
      return false;
    }
  }

  void release() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      // The lock ends with the process at the latest.
    }
  }
}
