package dev.merapi.translator.interpreter;

/**
 * The search behind the COLLIDES instruction. It tries a few iterations of each access and solves
 * for an iteration of the other, so what it finds is real, but it may miss an irregular collision.
 */
final class Collision {
  private final String loops;
  private final long distance;
  private final long[] counts;
  private final long[][] strides;

  Collision(String loops, Frame frame) {
    this.loops = loops;
    distance = frame.bits(0);
    counts = new long[loops.length()];
    strides = new long[2][loops.length()];
    for (int loop = 0; loop < counts.length; loop++) {
      counts[loop] = frame.bits(1 + 3 * loop);
      strides[0][loop] = frame.bits(2 + 3 * loop);
      strides[1][loop] = frame.bits(3 + 3 * loop);
    }
  }

  boolean isFound() {
    for (long count : counts) {
      if (count <= 0) {
        return false;
      }
    }
    // Each loop is tried at its first, second and last iteration, in every combination.
    long[] tried = new long[counts.length];
    for (int code = (int) Math.pow(3, counts.length) - 1; code >= 0; code--) {
      for (int loop = 0, digits = code; loop < counts.length; loop++, digits /= 3) {
        tried[loop] = digits % 3 == 2 ? counts[loop] - 1 : Math.min(digits % 3, counts[loop] - 1);
      }
      if (meets(tried, strides[0], strides[1], -distance)
          || meets(tried, strides[1], strides[0], distance)) {
        return true;
      }
    }
    return false;
  }

  /** Whether another iteration of {@code other} touches what {@code own} does in this one. */
  private boolean meets(long[] iteration, long[] own, long[] other, long lead) {
    long rest = lead;
    for (int loop = 0; loop < counts.length; loop++) {
      rest += own[loop] * iteration[loop] - Math.min(other[loop], 0) * (counts[loop] - 1);
    }
    long[] solved = iteration.clone();
    boolean[] done = new boolean[counts.length];
    for (int loop = widest(other, done); loop >= 0 && rest >= 0; loop = widest(other, done)) {
      long steps = Math.min(rest / Math.abs(other[loop]), counts[loop] - 1);
      rest -= steps * Math.abs(other[loop]);
      solved[loop] = other[loop] > 0 ? steps : counts[loop] - 1 - steps;
      done[loop] = true;
    }
    for (int loop = 0; rest == 0 && loop < counts.length; loop++) {
      boolean parallel = loops.charAt(loop) == 'P';
      boolean free = other[loop] == 0 && counts[loop] > 1;
      if (parallel && (free || solved[loop] != iteration[loop])) {
        return true;
      } else if (solved[loop] != iteration[loop]) {
        return false;
      }
    }
    return false;
  }

  private static int widest(long[] strides, boolean[] done) {
    int widest = -1;
    for (int loop = 0; loop < strides.length; loop++) {
      long best = widest < 0 ? 0 : Math.abs(strides[widest]);
      widest = !done[loop] && Math.abs(strides[loop]) > best ? loop : widest;
    }
    return widest;
  }
}
