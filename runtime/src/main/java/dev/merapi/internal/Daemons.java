package dev.merapi.internal;

import java.security.PrivilegedAction;

/** Makes the runtime's long-lived threads. */
public final class Daemons {
  private Daemons() {}

  /**
   * Returns a daemon, not yet started, that holds on to nothing of the code that happened to need
   * it first, whose class loader can therefore be collected.
   */
  public static Thread create(String name, Runnable task) {
    return create(
        new PrivilegedAction<>() {
          @Override
          public Thread run() {
            return new Thread(group(), task, name, 0, false);
          }
        });
  }

  /**
   * Does the same for a thread that an action makes, in {@link #group} and without thread locals.
   */
  @SuppressWarnings("removal") // Before Java 24 a thread keeps the loaders on its maker's stack.
  public static Thread create(PrivilegedAction<Thread> make) {
    Thread thread = java.security.AccessController.doPrivileged(make);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    return thread;
  }

  /** The outermost group. A launcher such as Maven's exec:java waits for all threads in its own. */
  public static ThreadGroup group() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
