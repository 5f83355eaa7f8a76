package dev.merapi.internal.context;

/** The ranges of addresses that commands have touched since the last barrier. */
public final class Hazards {
  /** More than this many would cost more to search than a barrier does. */
  private static final int MOST_RANGES = 64;

  private final long[] starts = new long[MOST_RANGES];
  private final long[] ends = new long[MOST_RANGES];
  private final boolean[] written = new boolean[MOST_RANGES];
  private int count;
  private boolean hasOverflowed;

  /** Whether an access must wait for an earlier one. */
  public boolean conflict(long start, long end, boolean writes) {
    for (int i = 0; i < count; i++) {
      if ((writes || written[i]) && start < ends[i] && starts[i] < end) {
        return true;
      }
    }
    return hasOverflowed;
  }

  public void add(long start, long end, boolean writes) {
    if (count == MOST_RANGES) {
      hasOverflowed = true;
      return;
    }
    starts[count] = start;
    ends[count] = end;
    written[count++] = writes;
  }

  void clear() {
    count = 0;
    hasOverflowed = false;
  }
}
