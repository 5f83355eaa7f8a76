package dev.merapi.random;

import java.util.HashSet;
import java.util.Set;

/** What the observed copy of a program saw in its last run, which decides what a device may do. */
public final class Observer {
  private static final Set<String> FAULTS = new HashSet<>();
  private static boolean subnormal;

  private Observer() {}

  public static float see(float value) {
    if (value != 0 && Math.abs(value) < Float.MIN_NORMAL) {
      subnormal = true;
    }
    return value;
  }

  public static double see(double value) {
    if (value != 0 && Math.abs(value) < Double.MIN_NORMAL) {
      subnormal = true;
    }
    return value;
  }

  public static void fault(Throwable thrown) {
    FAULTS.add(Outcome.describe(thrown));
  }

  public static boolean hasFaults() {
    return !FAULTS.isEmpty();
  }

  static void reset() {
    FAULTS.clear();
    subnormal = false;
  }

  static boolean sawSubnormal() {
    return subnormal;
  }

  /** Whether some iteration threw this. The JVM drops the message of what it throws often. */
  static boolean saw(String fault) {
    return FAULTS.contains(fault) || FAULTS.contains(fault.replaceAll(": .*", ""));
  }
}
