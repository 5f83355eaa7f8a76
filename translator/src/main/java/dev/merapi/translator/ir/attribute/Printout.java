package dev.merapi.translator.ir.attribute;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code print}, {@code println} or {@code printf}.
 *
 * @param isError whether it goes to {@code System.err}
 * @param format a format string, whose arguments are the items
 */
public record Printout(boolean isError, String format, List<Item> items) {
  /** How many 32-bit words a launch's log has. */
  public static final int LOG_WORDS = 1 << 18;

  /**
   * A string or a boxed primitive, which takes its share of the instruction's operands.
   *
   * @param template as a {@link Fault}'s message, or null for a boxed primitive
   * @param formats as a {@link Fault}'s
   */
  public record Item(@Nullable String template, String formats) {}

  /** The printouts of one dispatch, which the log knows by number, from {@code first} on. */
  public record Table(int first, List<Printout> printouts) {}

  /** How many operands it takes. */
  public int operands() {
    int count = 0;
    for (Item item : items) {
      count += item.formats().length();
    }
    return count;
  }

  /** The text, given the bits of each operand. */
  public String text(long[] operands) {
    Object[] values = new Object[items.size()];

    int next = 0;
    for (int i = 0; i < values.length; i++) {
      Item item = items.get(i);
      long[] own = Arrays.copyOfRange(operands, next, next + item.formats().length());
      next += own.length;
      values[i] =
          item.template() == null
              ? Fault.box(item.formats().charAt(0), own[0])
              : Fault.fill(item.template(), item.formats(), own);
    }
    return format.formatted(values);
  }
}
