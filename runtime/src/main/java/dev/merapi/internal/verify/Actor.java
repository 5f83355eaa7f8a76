package dev.merapi.internal.verify;

import dev.merapi.translator.interpreter.GridHost;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What makes an access: an iteration of a parallel loop, or an invocation of a grid kernel. */
sealed interface Actor {
  /** Whether a device may run the two in either order. */
  boolean isConcurrentWith(Actor other);

  /** What a report calls two such actors. */
  String pair();

  String name();

  /** One iteration of one run of a loop. {@code run} is the same object for all of that run's. */
  record Iteration(Object run, long number, int depth, @Nullable Iteration outer) implements Actor {
    /** What comes before the first iteration of a new run. */
    static Iteration beforeLoop(@Nullable Iteration outer) {
      return new Iteration(new Object(), -1, outer == null ? 0 : outer.depth + 1, outer);
    }

    Iteration next() {
      return new Iteration(run, number + 1, depth, outer);
    }

    @Override
    public boolean isConcurrentWith(Actor other) {
      Iteration a = this;
      Iteration b = other instanceof Iteration iteration ? iteration : null;
      while (a != null && b != null && a.run != b.run) {
        if (a.depth >= b.depth) {
          a = a.outer;
        } else {
          b = b.outer;
        }
      }
      return a != null && b != null && a != b;
    }

    @Override
    public String pair() {
      return "two iterations of a @Parallel loop";
    }

    @Override
    public String name() {
      return "iteration (" + numbers() + ")";
    }

    private String numbers() {
      return (outer == null ? "" : outer.numbers() + ", ") + number;
    }
  }

  /** An invocation between two of its barriers. */
  record GridPoint(GridHost.Point point) implements Actor {
    @Override
    public boolean isConcurrentWith(Actor other) {
      return other instanceof GridPoint that && point.isConcurrentWith(that.point);
    }

    @Override
    public String pair() {
      return "with no barrier between them, two invocations of a grid kernel";
    }

    @Override
    public String name() {
      return Arrays.stream(point.id())
          .mapToObj(Integer::toString)
          .collect(Collectors.joining(", ", "invocation (", ")"));
    }
  }
}
