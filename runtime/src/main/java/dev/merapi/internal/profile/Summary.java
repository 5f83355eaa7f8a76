package dev.merapi.internal.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/** Totals for each activity and subject, and advice on arrays that are copied again and again. */
final class Summary implements Consumer<Span> {
  private static final int TOO_MANY_COPIES = 10;

  private record Key(Span.Activity activity, String subject) {}

  private record Total(long count, long nanos, long bytes) {
    Total plus(Total other) {
      return new Total(count + other.count, nanos + other.nanos, bytes + other.bytes);
    }
  }

  private final Map<Key, Total> totals = new HashMap<>();

  /** Arrays are equal only to themselves, so this map goes by identity. */
  private final Map<Object, Integer> uploads = new WeakHashMap<>();

  /** For each kind of array, the most times that one of them was copied in. */
  private final Map<String, Integer> repeated = new TreeMap<>();

  @Override
  public void accept(Span span) {
    Key key = new Key(span.activity(), span.subject());
    totals.merge(key, new Total(1, span.nanos(), span.bytes()), Total::plus);
    if (span.activity() == Span.Activity.COPY_IN) {
      int times = uploads.merge(span.array(), 1, Integer::sum);
      if (times >= TOO_MANY_COPIES) {
        repeated.merge(span.subject(), times, Math::max);
      }
    }
  }

  String table() {
    StringBuilder text = new StringBuilder();
    line(
        text, "%-16s %9s %12s %12s %10s  %s", "Merapi", "count", "total ms", "mean us", "MB", "of");
    totals.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().nanos()))
        .forEach(entry -> row(text, entry.getKey(), entry.getValue()));
    repeated.forEach(
        (array, times) -> line(text, "One %s was copied to the device %d times.", array, times));
    if (!repeated.isEmpty()) {
      line(
          text,
          "Keep such data in a device array (Gpu.floats and its like), or put the loop around the"
              + " launches inside one kernel.");
    }
    return text.toString();
  }

  private static void row(StringBuilder text, Key key, Total total) {
    line(
        text,
        "%-16s %9d %12.3f %12.1f %10s  %s",
        key.activity().label,
        total.count(),
        total.nanos() / 1e6,
        total.nanos() / 1e3 / total.count(),
        total.bytes() == 0 ? "" : String.format(Locale.ROOT, "%.1f", total.bytes() / 1e6),
        key.subject());
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private static void line(StringBuilder text, String format, Object... arguments) {
    text.append(String.format(Locale.ROOT, format, arguments)).append(System.lineSeparator());
  }
}
