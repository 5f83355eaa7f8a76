package dev.merapi.internal.copy;

import dev.merapi.internal.profile.Profiler;
import java.util.ArrayList;
import java.util.List;

/** Times the copies of plain arrays, for the {@link Profiler}. */
public final class CopyLog {
  private record Copy(Object array, boolean upward, long bytes) {}

  private final List<Copy> copies = new ArrayList<>();
  private long start;
  private long totalBytes;

  /** Notes a copy that is about to start. */
  public void add(Object array, boolean upward, long bytes) {
    if (Profiler.ON && bytes > 0) {
      start = copies.isEmpty() ? System.nanoTime() : start;
      copies.add(new Copy(array, upward, bytes));
      totalBytes += bytes;
    }
  }

  /** Reports copies that have just ended. They overlapped, so each gets its share of the time. */
  public void report() {
    if (copies.isEmpty()) {
      return;
    }
    double nanosPerByte = (double) (System.nanoTime() - start) / totalBytes;
    for (Copy copy : copies) {
      long end = start + (long) (copy.bytes() * nanosPerByte);
      Profiler.copied(copy.array(), copy.upward(), copy.bytes(), start, end);
      start = end;
    }
    clear();
  }

  public void clear() {
    copies.clear();
    totalBytes = 0;
  }
}
