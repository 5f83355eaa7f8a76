package dev.merapi.kernel.spi;

import java.util.Arrays;

/**
 * The locks that make updates of plain arrays atomic on the JVM. Neighbouring elements have
 * different locks, yet few enough that a launch can hold a whole block while it copies back.
 */
public final class ElementLocks {
  /** The length of the aligned blocks that {@link #holding} can lock. */
  public static final int BLOCK_LENGTH = 1 << 13;

  private static final int PER_BLOCK = 16;
  private static final Object[] LOCKS = new Object[64 * PER_BLOCK];

  static {
    Arrays.setAll(LOCKS, index -> new Object());
  }

  private ElementLocks() {}

  /** {@return the lock of the element at an index, in any array} */
  public static Object of(int index) {
    return LOCKS[(index / BLOCK_LENGTH * PER_BLOCK + index % PER_BLOCK) & (LOCKS.length - 1)];
  }

  /** Runs an action with the locks of a range that lies within one block. */
  public static void holding(int from, int count, Runnable action) {
    hold(0, from, count, action);
  }

  /** Takes a block's locks in one order whatever the range, so that two holders cannot deadlock. */
  private static void hold(int next, int from, int count, Runnable action) {
    if (next == PER_BLOCK) {
      action.run();
    } else if (Math.floorMod(next - from, PER_BLOCK) >= count) {
      hold(next + 1, from, count, action);
    } else {
      synchronized (of(from - from % PER_BLOCK + next)) {
        hold(next + 1, from, count, action);
      }
    }
  }
}
