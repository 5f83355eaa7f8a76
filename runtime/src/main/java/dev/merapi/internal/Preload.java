package dev.merapi.internal;

/** Does ahead of time what the JVM would do at a class's first use. */
public final class Preload {
  private Preload() {}

  /** Runs a task on a thread of its own. */
  public static void inBackground(Runnable task) {
    Thread thread = Daemons.create("merapi-warm-up", task);
    // Whatever fails here fails again where it is needed, and is reported there.
    thread.setUncaughtExceptionHandler((failed, exception) -> {});
    thread.start();
  }

  /**
   * Verifies and initialises classes, whose initialisers must not depend on each other in a cycle.
   */
  public static void initialize(Class<?>... classes) {
    for (Class<?> type : classes) {
      try {
        Class.forName(type.getName(), true, type.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw new LinkageError(type.getName(), e);
      }
    }
  }
}
