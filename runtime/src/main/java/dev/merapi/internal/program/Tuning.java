package dev.merapi.internal.program;

import dev.merapi.internal.cache.DiskCache;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds by measurement which schedules a hot kernel should run, for launches of about one size. It
 * times the user's own launches, each with one of the cost model's choices swapped for a rival. The
 * plan offers only rivals that give the same result.
 */
final class Tuning {
  static final int NO_TRIAL = -1;

  /** The trial that swaps nothing, and notes the rivals. Trial {@code n} makes the nth swap. */
  private static final int BASELINE = 0;

  /** A trial may have to compile a shader, which only this much work repays. */
  private static final long HOT_NANOS = 2_000_000_000L;

  private static final int HOT_LAUNCHES = 100;
  private static final int ROUNDS = 5;
  private static final int MOST_SWAPS = 12;

  /** How much faster than the cost model's choice another must be, to be more than noise. */
  private static final double MARGIN = 0.95;

  /**
   * A swap is an int: its site, the choice that it replaces, and the rival, each of so many bits.
   */
  private static final int BITS = 5;

  private final DiskCache cache;
  private final String name;
  private final List<Integer> swaps = new ArrayList<>();
  private final long[] fastest = new long[1 + MOST_SWAPS];

  /** The swaps that were faster, the fastest first; null until the trials are over. */
  private volatile int @Nullable [] kept;

  private int launches;
  private long spent;
  private int nextTrial = BASELINE;
  private int rounds;
  private double trialSize;

  /** A tuning that is remembered in the cache under this name. */
  Tuning(DiskCache cache, String name) {
    this.cache = cache;
    this.name = name;
    Arrays.fill(fastest, Long.MAX_VALUE);
  }

  /** The trial for a launch whose time will be reported. */
  int nextTrial() {
    return kept != null ? NO_TRIAL : pendingTrial();
  }

  private synchronized int pendingTrial() {
    return isHot() ? nextTrial : NO_TRIAL;
  }

  private boolean isHot() {
    return launches >= HOT_LAUNCHES && spent >= HOT_NANOS;
  }

  /**
   * The number of the schedule to run at a site.
   *
   * @param rivals a bit for each schedule that can stand for any other of them
   */
  int pick(int trial, int site, int choice, int rivals) {
    if ((rivals & 1 << choice) == 0) {
      return choice;
    }
    int key = site << BITS | choice;
    int[] made = trial == NO_TRIAL ? kept : swapsOf(trial, key, rivals & ~(1 << choice));
    for (int i = 0; made != null && i < made.length; i++) {
      int rival = made[i] & (1 << BITS) - 1;
      if (made[i] >>> BITS == key && (rivals & 1 << rival) != 0) {
        return rival;
      }
    }
    return choice;
  }

  private synchronized int[] swapsOf(int trial, int key, int others) {
    if (trial != BASELINE) {
      return new int[] {swaps.get(trial - 1)};
    }
    for (int left = others;
        left != 0 && rounds == 0 && swaps.size() < MOST_SWAPS;
        left &= left - 1) {
      int swap = key << BITS | Integer.numberOfTrailingZeros(left);
      if (!swaps.contains(swap)) {
        swaps.add(swap);
      }
    }
    return new int[0];
  }

  /** Learns how long a launch of this many iterations took. */
  void report(int trial, double size, long nanos) {
    if (kept == null) {
      learn(trial, size, nanos);
    }
  }

  private synchronized void learn(int trial, double size, long nanos) {
    if (!isHot()) {
      spent += nanos;
      trialSize = size;
      // Not at the first launch, which must not wait for the disk.
      if (++launches == 2) {
        recall();
      }
    } else if (trial == nextTrial) {
      if (size == trialSize) {
        fastest[trial] = Math.min(fastest[trial], nanos);
      }
      nextTrial = (trial + 1) % (1 + swaps.size());
      if (nextTrial == BASELINE && ++rounds == ROUNDS) {
        settle();
      }
    }
  }

  private void recall() {
    byte[] stored = cache.read(name);
    if (stored != null && stored.length % Integer.BYTES == 0) {
      int[] remembered = new int[stored.length / Integer.BYTES];
      ByteBuffer.wrap(stored).asIntBuffer().get(remembered);
      kept = remembered;
    }
  }

  private void settle() {
    long baseline = fastest[BASELINE];
    int[] faster =
        IntStream.rangeClosed(1, swaps.size())
            .filter(trial -> baseline != Long.MAX_VALUE && fastest[trial] < MARGIN * baseline)
            .boxed()
            .sorted(Comparator.comparingLong(trial -> fastest[trial]))
            .mapToInt(trial -> swaps.get(trial - 1))
            .toArray();
    kept = faster;
    ByteBuffer stored = ByteBuffer.allocate(faster.length * Integer.BYTES);
    stored.asIntBuffer().put(faster);
    cache.write(name, stored.array());
  }
}
