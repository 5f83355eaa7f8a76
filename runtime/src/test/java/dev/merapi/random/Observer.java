package dev.merapi.random;

import java.util.HashSet;
import java.util.Set;

/**
 * What the observed copy of a program saw in its last run on this thread, which decides what a
 * device may do.
 */
public final class Observer {
  private static final ThreadLocal<Observer> CURRENT = ThreadLocal.withInitial(Observer::new);

  private final Set<String> faults = new HashSet<>();
  private boolean subnormal;

  private Observer() {}

  public static float see(float value) {
    if (value != 0 && Math.abs(value) < Float.MIN_NORMAL) {
      CURRENT.get().subnormal = true;
    }
    return value;
  }

  public static double see(double value) {
    if (value != 0 && Math.abs(value) < Double.MIN_NORMAL) {
      CURRENT.get().subnormal = true;
    }
    return value;
  }

  public static void fault(Throwable thrown) {
    CURRENT.get().faults.add(Outcome.describe(thrown));
  }

  public static boolean hasFaults() {
    return !CURRENT.get().faults.isEmpty();
  }

  static void reset() {
    CURRENT.remove();
  }

  static boolean sawSubnormal() {
    return CURRENT.get().subnormal;
  }

  /** Whether some iteration threw this. The JVM drops the message of what it throws often. */
  static boolean saw(String fault) {
    return CURRENT.get().faults.contains(fault)
        || CURRENT.get().faults.contains(fault.replaceAll(": .*", ""));
  }
}
