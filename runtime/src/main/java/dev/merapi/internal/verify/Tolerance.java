package dev.merapi.internal.verify;

import org.jspecify.annotations.Nullable;

/**
 * How far floating-point values may be from the JVM's. All NaNs are alike.
 *
 * @param relative by what part of the largest magnitude in its array an element may differ
 * @param flushes whether the device may have taken subnormals for zeros
 */
public record Tolerance(double relative, boolean flushes) {
  /** Asks for the same bits. */
  public static final Tolerance NONE = new Tolerance(0, false);

  /** Below these, losing a subnormal changes a number by more than its last bit. */
  private static final float TINY_FLOAT = Float.MIN_NORMAL * 0x1p24f;

  private static final double TINY_DOUBLE = Double.MIN_NORMAL * 0x1p53;

  /** Whether two values that are not the same are close enough. */
  boolean allows(@Nullable Object expected, @Nullable Object actual, double largest) {
    if (!isFloating(expected) || !(expected instanceof Number a && actual instanceof Number b)) {
      return false;
    }
    double distance = Math.abs(a.doubleValue() - b.doubleValue());
    double tiny = expected instanceof Float ? TINY_FLOAT : TINY_DOUBLE;
    return (relative > 0 && distance <= relative * largest)
        || (flushes && 0 < distance && distance <= tiny);
  }

  /** That of a finite floating-point number, and zero for anything else. */
  static double magnitude(@Nullable Object value) {
    return isFloating(value)
            && value instanceof Number number
            && Double.isFinite(number.doubleValue())
        ? Math.abs(number.doubleValue())
        : 0;
  }

  private static boolean isFloating(@Nullable Object value) {
    return value instanceof Float || value instanceof Double;
  }
}
