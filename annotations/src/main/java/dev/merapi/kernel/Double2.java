package dev.merapi.kernel;

/**
 * Two {@code double} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 */
public record Double2(double x, double y) {
  /** {@return one value in every component} */
  public static Double2 of(double value) {
    return new Double2(value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 2. */
  public static Double2 load(double[] array, int index) {
    return new Double2(array[index], array[index + 1]);
  }

  /** {@return as {@link #load(double[], int)}} */
  public static Double2 load(DoubleArray array, int index) {
    return new Double2(array.get(index), array.get(index + 1));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 2. */
  public void store(double[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** As {@link #store(double[], int)}. */
  public void store(DoubleArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
  }

  /** {@return the sums of corresponding components} */
  public Double2 plus(Double2 other) {
    return new Double2(x + other.x, y + other.y);
  }

  /** {@return the differences of corresponding components} */
  public Double2 minus(Double2 other) {
    return new Double2(x - other.x, y - other.y);
  }

  /** {@return the products of corresponding components} */
  public Double2 times(Double2 other) {
    return new Double2(x * other.x, y * other.y);
  }

  /** {@return the quotients of corresponding components} */
  public Double2 dividedBy(Double2 other) {
    return new Double2(x / other.x, y / other.y);
  }

  /** {@return each component times a factor} */
  public Double2 times(double factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Double2 min(Double2 other) {
    return new Double2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** {@return the greater of corresponding components} */
  public Double2 max(Double2 other) {
    return new Double2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** {@return the sum of the components, from the first to the last} */
  public double sum() {
    return x + y;
  }

  /** {@return the dot product} */
  public double dot(Double2 other) {
    return times(other).sum();
  }
}
