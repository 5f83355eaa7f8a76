package dev.merapi.kernel;

/**
 * Two {@code long} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 */
public record Long2(long x, long y) {
  /** {@return one value in every component} */
  public static Long2 of(long value) {
    return new Long2(value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 2. */
  public static Long2 load(long[] array, int index) {
    return new Long2(array[index], array[index + 1]);
  }

  /** {@return as {@link #load(long[], int)}} */
  public static Long2 load(LongArray array, int index) {
    return new Long2(array.get(index), array.get(index + 1));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 2. */
  public void store(long[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** As {@link #store(long[], int)}. */
  public void store(LongArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
  }

  /** {@return the sums of corresponding components} */
  public Long2 plus(Long2 other) {
    return new Long2(x + other.x, y + other.y);
  }

  /** {@return the differences of corresponding components} */
  public Long2 minus(Long2 other) {
    return new Long2(x - other.x, y - other.y);
  }

  /** {@return the products of corresponding components} */
  public Long2 times(Long2 other) {
    return new Long2(x * other.x, y * other.y);
  }

  /** {@return the bitwise ands of corresponding components} */
  public Long2 and(Long2 other) {
    return new Long2(x & other.x, y & other.y);
  }

  /** {@return the bitwise ors of corresponding components} */
  public Long2 or(Long2 other) {
    return new Long2(x | other.x, y | other.y);
  }

  /** {@return the bitwise exclusive ors of corresponding components} */
  public Long2 xor(Long2 other) {
    return new Long2(x ^ other.x, y ^ other.y);
  }

  /** {@return each component times a factor} */
  public Long2 times(long factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Long2 min(Long2 other) {
    return new Long2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** {@return the greater of corresponding components} */
  public Long2 max(Long2 other) {
    return new Long2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** {@return the sum of the components, from the first to the last} */
  public long sum() {
    return x + y;
  }

  /** {@return the dot product} */
  public long dot(Long2 other) {
    return times(other).sum();
  }
}
