package dev.merapi.internal;

import java.util.stream.IntStream;

/** Spreads a walk over a long array of objects across the cores. */
public final class Chunks {
  private static final int LENGTH = 1 << 14;

  /** Work on the indices from {@code from} up to {@code to}. */
  public interface Walk {
    void run(int from, int to);
  }

  private Chunks() {}

  public static void run(int length, Walk walk) {
    if (length < 2 * LENGTH || isInitializingClass()) {
      walk.run(0, length);
      return;
    }
    int chunks = length / LENGTH;
    IntStream.range(0, chunks)
        .parallel()
        .forEach(
            chunk -> walk.run(chunk * LENGTH, chunk == chunks - 1 ? length : (chunk + 1) * LENGTH));
  }

  /** Another thread that used the class would wait for this one, which waits for it. */
  private static boolean isInitializingClass() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }
}
