package dev.merapi.random;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;

/**
 * How one run ended.
 *
 * @param fault what it threw, or null
 * @param state its arguments afterwards, then its result
 */
record Outcome(Throwable fault, Object[] state) {
  static Outcome of(Object[] arguments, Callable<Object> run) {
    Object[] state = Arrays.copyOf(arguments, arguments.length + 1);
    try {
      state[arguments.length] = run.call();
      return new Outcome(null, state);
    } catch (InvocationTargetException e) {
      return new Outcome(e.getCause(), state);
    } catch (Exception | AssertionError e) {
      return new Outcome(e, state);
    }
  }

  static String describe(Throwable thrown) {
    return thrown instanceof NullPointerException ? thrown.getClass().getName() : thrown.toString();
  }

  /** Where two values differ, or null. Boxes compare by bits, and take all NaNs as equal. */
  static String difference(Object expected, Object actual) {
    if (expected == null || actual == null || !expected.getClass().isArray()) {
      return Objects.equals(expected, actual) ? null : " is " + actual + ", not " + expected;
    }
    if (Objects.deepEquals(expected, actual)) {
      return null;
    }
    for (int i = 0; i < Array.getLength(expected); i++) {
      String inner = difference(Array.get(expected, i), Array.get(actual, i));
      if (inner != null) {
        return "[" + i + "]" + inner;
      }
    }
    return null;
  }
}
