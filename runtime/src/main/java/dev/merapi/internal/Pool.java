package dev.merapi.internal;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Objects that are costly to make, for any thread to borrow. The last one returned goes first. */
public final class Pool<T> {
  private final ArrayDeque<T> idle = new ArrayDeque<>();

  public synchronized @Nullable T poll() {
    return idle.pollLast();
  }

  public synchronized void add(T item) {
    idle.addLast(item);
  }
}
