package dev.merapi.internal.launch;

import dev.merapi.internal.cache.DiskCache;
import java.util.Arrays;

/**
 * Finds by measurement where a hot kernel should change between its variants, for launches of about
 * one size. It times the user's own launches, each run once, under each candidate in turn; every
 * candidate gives the same result.
 */
final class Tuning {
  /** The factors tried on the sizes at which variants change. The first is the cost model's. */
  private static final double[] FACTORS = {1, 4, 0.25, 16, 0.0625};

  /** A trial may have to compile a shader, which only this much work repays. */
  private static final long HOT_NANOS = 2_000_000_000L;

  private static final int HOT_LAUNCHES = 100;
  private static final int ROUNDS = 5;

  /** How much faster than the cost model's choice another must be, to be more than noise. */
  private static final double MARGIN = 0.95;

  private final DiskCache cache;
  private final String name;
  private final long[] fastest = new long[FACTORS.length];
  private volatile boolean settled;
  private volatile int choice;
  private int launches;
  private long spent;
  private int trials;
  private double trialSize;

  /** A tuning that is remembered in the cache under this name. */
  Tuning(DiskCache cache, String name) {
    this.cache = cache;
    this.name = name;
  }

  static double factor(int candidate) {
    return FACTORS[candidate];
  }

  /** The candidate for a launch that is not timed. */
  int choice() {
    return choice;
  }

  /** The candidate for a launch whose time will be reported. */
  int nextCandidate() {
    return settled ? choice : trial();
  }

  private synchronized int trial() {
    return isHot() ? trials % FACTORS.length : choice;
  }

  private boolean isHot() {
    return launches >= HOT_LAUNCHES && spent >= HOT_NANOS;
  }

  /** Learns how long a launch of this many iterations took. */
  void report(int candidate, double size, long nanos) {
    if (!settled) {
      learn(candidate, size, nanos);
    }
  }

  private synchronized void learn(int candidate, double size, long nanos) {
    if (!isHot()) {
      spent += nanos;
      trialSize = size;
      Arrays.fill(fastest, Long.MAX_VALUE);
      // Not at the first launch, which must not wait for the disk.
      if (++launches == 2) {
        recall();
      }
      return;
    }
    if (size == trialSize) {
      fastest[candidate] = Math.min(fastest[candidate], nanos);
    }
    if (++trials == ROUNDS * FACTORS.length) {
      settle();
    }
  }

  private void recall() {
    byte[] stored = cache.read(name);
    if (stored != null && stored.length == 1 && stored[0] >= 0 && stored[0] < FACTORS.length) {
      choice = stored[0];
      settled = true;
    }
  }

  private void settle() {
    int best = 0;
    for (int candidate = 1; candidate < FACTORS.length; candidate++) {
      boolean compared = fastest[0] != Long.MAX_VALUE;
      if (compared
          && fastest[candidate] < MARGIN * fastest[0]
          && fastest[candidate] < fastest[best]) {
        best = candidate;
      }
    }
    choice = best;
    settled = true;
    cache.write(name, new byte[] {(byte) best});
  }
}
