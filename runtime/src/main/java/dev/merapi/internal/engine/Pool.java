package dev.merapi.internal.engine;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Objects that are costly to make, for any thread to borrow. The last one returned goes first. */
final class Pool<T> {
  private final ArrayDeque<T> idle = new ArrayDeque<>();

  synchronized @Nullable T poll() {
    return idle.pollLast();
  }

  synchronized void add(T item) {
    idle.addLast(item);
  }
}
