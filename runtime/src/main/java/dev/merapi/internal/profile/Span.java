package dev.merapi.internal.profile;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of work, from {@code start} to {@code end} in nanoseconds.
 *
 * @param subject the kernel, shader or array that was worked on
 * @param array what a copy copied; it must not be kept alive
 */
record Span(
    Activity activity, String subject, long start, long end, long bytes, @Nullable Object array) {
  /** The kinds of work, with their names in a report. */
  enum Activity {
    TRANSLATE("translate"),
    LOAD("load precompiled"),
    LOAD_CACHED("load cached"),
    LAUNCH("launch"),
    DISPATCH("dispatch"),
    COPY_IN("copy in"),
    COPY_OUT("copy out");

    final String label;

    Activity(String label) {
      this.label = label;
    }
  }

  long nanos() {
    return end - start;
  }

  /** Names an array as {@code float[1024]}. */
  static String describe(Object array) {
    String type = array.getClass().getSimpleName();
    int bracket = type.indexOf('[') + 1;
    return type.substring(0, bracket) + Array.getLength(array) + type.substring(bracket);
  }
}
