package dev.merapi.translator.schedule.plan;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way to run a nest. It is plain data, and {@link #parse} reads what {@link #toString} writes,
 * such as {@code teams group=128 size=32 widen=aligned}.
 *
 * @param shape which invocation runs which iterations
 * @param split whether the inner reduction is cut into parts, which a second dispatch combines
 * @param jam whether serial loops are unrolled and jammed where their inner loops share loads
 * @param unroll the most trips of an innermost serial loop that run as one
 * @param bins where updates of {@code @Reduce} arrays go
 * @param unaligned what runs instead if the arrays do not allow {@link Widening#ALIGNED}; null for
 *     the same schedule without it
 */
public record Schedule(
    Shape shape,
    boolean split,
    boolean jam,
    int unroll,
    Bins bins,
    Widening widening,
    @Nullable Schedule unaligned) {
  private static final String ELSE = " else ";

  /** How a nest's iterations are laid over groups and invocations. */
  public sealed interface Shape permits StreamShape, TeamShape, TileShape {}

  /** Where an array that a nest only accumulates into lives. */
  public enum Bins {
    /** In global memory alone. */
    GLOBAL,
    /** Each group has whole copies in shared memory. */
    COPIES,
    /** Each group keeps the frequent elements in shared memory. */
    CACHE
  }

  /** Which adjacent accesses are merged into wide ones. */
  public enum Widening {
    NONE,
    /** Those that need no assumption, such as those of shared memory. */
    SAFE,
    /** Also those of global arrays, where the launch finds them aligned. */
    ALIGNED
  }

  public static Schedule of(Shape shape, int unroll, Widening widening) {
    return new Schedule(shape, false, false, unroll, Bins.GLOBAL, widening, null);
  }

  public Schedule withSplit() {
    return new Schedule(shape, true, jam, unroll, bins, widening, unaligned);
  }

  /** The schedule for launches that do not allow this one's wide accesses. */
  public Schedule whenUnaligned() {
    return unaligned != null
        ? unaligned
        : new Schedule(shape, split, jam, unroll, bins, Widening.SAFE, null);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(shape.toString());
    text.append(split ? " split" : "").append(jam ? " jam" : "");
    if (unroll > 1) {
      text.append(" unroll=").append(unroll);
    }
    if (bins != Bins.GLOBAL) {
      text.append(" bins=").append(bins.name().toLowerCase(Locale.ROOT));
    }
    text.append(" widen=").append(widening.name().toLowerCase(Locale.ROOT));
    return (unaligned == null ? text : text.append(ELSE).append(unaligned)).toString();
  }

  /**
   * Reads a schedule's text.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static Schedule parse(String text) {
    int choice = text.indexOf(ELSE);
    ScheduleWords words = new ScheduleWords(choice < 0 ? text : text.substring(0, choice));
    return new Schedule(
        words.has("tiles")
            ? TileShape.parse(words)
            : words.has("teams") ? TeamShape.parse(words) : StreamShape.parse(words),
        words.has("split"),
        words.has("jam"),
        words.has("unroll") ? words.number("unroll") : 1,
        words.has("bins") ? words.constant("bins", Bins.class) : Bins.GLOBAL,
        words.constant("widen", Widening.class),
        choice < 0 ? null : parse(text.substring(choice + ELSE.length())));
  }
}
