package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dependence.NestAccess;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one replayed iteration did. An element is known by a number, whatever names it has. */
final class IterationTrace {
  /** An iteration's first read of an element, or all its writes to one. */
  static final class Touch {
    /** Null if the access is not judged. */
    final @Nullable NestAccess access;

    final List<Long> element;
    long value;
    boolean changes;

    /** Whether it stores several values in turn, so that another iteration could see the first. */
    boolean wavers;

    Touch(@Nullable NestAccess access, List<Long> element, long value) {
      this.access = access;
      this.element = element;
      this.value = value;
    }
  }

  final long number;
  final Map<Long, Touch> reads = new LinkedHashMap<>();
  final Map<Long, Touch> writes = new LinkedHashMap<>();

  /** The loop's reductions after it. */
  long[] carried = {};

  IterationTrace(long number) {
    this.number = number;
  }

  boolean changesAny() {
    for (Touch write : writes.values()) {
      if (write.changes) {
        return true;
      }
    }
    return false;
  }
}
