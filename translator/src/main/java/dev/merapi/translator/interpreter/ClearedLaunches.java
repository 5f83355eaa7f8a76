package dev.merapi.translator.interpreter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sizes, strides and offsets for which one nest has passed its race check. When they move in
 * equal steps, as in a host loop over pivots, many launches ahead are cleared at once.
 */
final class ClearedLaunches {
  /**
   * The keys {@code start + t * step}, for t from 0 to {@code last}.
   *
   * @param followsData whether the data must still be looked at
   */
  record Run(long[] start, long[] step, long last, boolean followsData) {
    boolean has(long[] key) {
      long t = -1;
      for (int i = 0; i < key.length; i++) {
        long distance = key[i] - start[i];
        t = t < 0 && step[i] != 0 ? Math.max(distance / step[i], 0) : t;
        if (distance != t * step[i]) {
          return false;
        }
      }
      return t <= last;
    }
  }

  /** A run that cannot be cleared is tried again this many times shorter. */
  static final int GROWTH = 4;

  private static final int POINTS = 1024;
  private static final int PROBES = 4;
  private static final int RUNS = 32;
  private static final long FIRST_REACH = 256;
  private static final long LONGEST_REACH = 1 << 16;

  private final @Nullable Run[] points = new Run[POINTS];
  private final List<Run> runs = new ArrayList<>();
  private long[] previous = {};
  private long[] previousStep = {};
  private long reach = FIRST_REACH;

  /** How many launches pass before a run is tried again, and how many after the next failure. */
  private long pause;

  private long nextPause = 1;

  synchronized @Nullable Run find(long[] key) {
    Run point = points[slot(key)];
    if (point != null && Arrays.equals(point.start, key)) {
      return point;
    }
    for (int i = runs.size() - 1; i >= 0; i--) {
      if (runs.get(i).has(key)) {
        return runs.get(i);
      }
    }
    return null;
  }

  /** The slot that holds a key, or else a free one near its hash, or else one to replace. */
  private int slot(long[] key) {
    int home = Arrays.hashCode(key) * 0x9E3779B9 >>> Integer.numberOfLeadingZeros(POINTS - 1);
    for (int probe = 0; probe < PROBES; probe++) {
      Run held = points[(home + probe) % POINTS];
      if (held == null || Arrays.equals(held.start, key)) {
        return (home + probe) % POINTS;
      }
    }
    return home;
  }

  /** Notes a key that was not found, and gives the run from it that is worth trying, if one is. */
  synchronized @Nullable Run propose(long[] key) {
    Run latest = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    long[] step = new long[key.length];
    boolean continues = latest != null;
    for (int i = 0; i < previous.length; i++) {
      step[i] = key[i] - previous[i];
      continues &= latest != null && key[i] == latest.start[i] + (latest.last + 1) * latest.step[i];
    }
    step = continues && latest != null ? latest.step : step;
    boolean steady = continues || Arrays.equals(step, previousStep);
    previous = key;
    previousStep = step;
    return steady && --pause < 0 ? new Run(key, step, reach, false) : null;
  }

  synchronized void add(Run run) {
    if (run.last == 0) {
      points[slot(run.start)] = run;
      return;
    } else if (runs.size() == RUNS) {
      runs.remove(0);
    }
    runs.add(run);
    reach = Math.min(run.last * GROWTH, LONGEST_REACH);
    nextPause = 1;
  }

  /** Notes that no part of a proposed run could be cleared. */
  synchronized void reject() {
    reach = GROWTH;
    pause = nextPause;
    nextPause = Math.min(2 * nextPause, LONGEST_REACH);
  }
}
