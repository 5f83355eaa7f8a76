package dev.merapi.kernel;

/**
 * Two {@code int} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 */
public record Int2(int x, int y) {
  /** {@return one value in every component} */
  public static Int2 of(int value) {
    return new Int2(value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 2. */
  public static Int2 load(int[] array, int index) {
    return new Int2(array[index], array[index + 1]);
  }

  /** {@return as {@link #load(int[], int)}} */
  public static Int2 load(IntArray array, int index) {
    return new Int2(array.get(index), array.get(index + 1));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 2. */
  public void store(int[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** As {@link #store(int[], int)}. */
  public void store(IntArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
  }

  /** {@return the sums of corresponding components} */
  public Int2 plus(Int2 other) {
    return new Int2(x + other.x, y + other.y);
  }

  /** {@return the differences of corresponding components} */
  public Int2 minus(Int2 other) {
    return new Int2(x - other.x, y - other.y);
  }

  /** {@return the products of corresponding components} */
  public Int2 times(Int2 other) {
    return new Int2(x * other.x, y * other.y);
  }

  /** {@return the bitwise ands of corresponding components} */
  public Int2 and(Int2 other) {
    return new Int2(x & other.x, y & other.y);
  }

  /** {@return the bitwise ors of corresponding components} */
  public Int2 or(Int2 other) {
    return new Int2(x | other.x, y | other.y);
  }

  /** {@return the bitwise exclusive ors of corresponding components} */
  public Int2 xor(Int2 other) {
    return new Int2(x ^ other.x, y ^ other.y);
  }

  /** {@return each component times a factor} */
  public Int2 times(int factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Int2 min(Int2 other) {
    return new Int2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** {@return the greater of corresponding components} */
  public Int2 max(Int2 other) {
    return new Int2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** {@return the sum of the components, from the first to the last} */
  public int sum() {
    return x + y;
  }

  /** {@return the dot product} */
  public int dot(Int2 other) {
    return times(other).sum();
  }
}
