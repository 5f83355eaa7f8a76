package dev.merapi.algorithms;

import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/**
 * Operators and conditions that {@link JvmLoops} can also call on primitives. The JVM removes the
 * boxes of floats and doubles by itself, but not those of integers, which may come from a cache.
 */
final class Unboxed {
  private Unboxed() {}

  @FunctionalInterface
  interface IntOperator extends BinaryOperator<Integer> {
    int combine(int a, int b);

    @Override
    default Integer apply(Integer a, Integer b) {
      return combine(a, b);
    }
  }

  @FunctionalInterface
  interface IntTest extends Predicate<Integer> {
    boolean holds(int value);

    @Override
    default boolean test(Integer value) {
      return holds(value);
    }
  }

  @FunctionalInterface
  interface LongOperator extends BinaryOperator<Long> {
    long combine(long a, long b);

    @Override
    default Long apply(Long a, Long b) {
      return combine(a, b);
    }
  }

  @FunctionalInterface
  interface LongTest extends Predicate<Long> {
    boolean holds(long value);

    @Override
    default boolean test(Long value) {
      return holds(value);
    }
  }
}
