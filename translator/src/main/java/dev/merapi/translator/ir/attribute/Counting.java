package dev.merapi.translator.ir.attribute;

/**
 * How a counted loop ends.
 *
 * @param test how the counter compares with the end while the loop goes on
 * @param brief whether the loop is known to end so soon that it need not poll for a stop
 */
public record Counting(Test test, boolean brief) {
  public static final Counting UPWARD = new Counting(Test.LT, false);
  public static final Counting BRIEF = new Counting(Test.LT, true);

  /** A signed comparison. */
  public enum Test {
    LT,
    LE,
    GT,
    GE;

    public boolean holds(long counter, long end) {
      return (counter == end && isInclusive()) || (isUpward() ? counter < end : counter > end);
    }

    public boolean isUpward() {
      return this == LT || this == LE;
    }

    public boolean isInclusive() {
      return this == LE || this == GE;
    }
  }
}
