package dev.merapi.kernel;

/**
 * Four {@code int} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 * @param z the third component
 * @param w the fourth component
 */
public record Int4(int x, int y, int z, int w) {
  /** {@return one value in every component} */
  public static Int4 of(int value) {
    return new Int4(value, value, value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 4. */
  public static Int4 load(int[] array, int index) {
    return new Int4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** {@return as {@link #load(int[], int)}} */
  public static Int4 load(IntArray array, int index) {
    return new Int4(
        array.get(index), array.get(index + 1), array.get(index + 2), array.get(index + 3));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 4. */
  public void store(int[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }

  /** As {@link #store(int[], int)}. */
  public void store(IntArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
    array.set(index + 2, z);
    array.set(index + 3, w);
  }

  /** {@return the sums of corresponding components} */
  public Int4 plus(Int4 other) {
    return new Int4(x + other.x, y + other.y, z + other.z, w + other.w);
  }

  /** {@return the differences of corresponding components} */
  public Int4 minus(Int4 other) {
    return new Int4(x - other.x, y - other.y, z - other.z, w - other.w);
  }

  /** {@return the products of corresponding components} */
  public Int4 times(Int4 other) {
    return new Int4(x * other.x, y * other.y, z * other.z, w * other.w);
  }

  /** {@return the bitwise ands of corresponding components} */
  public Int4 and(Int4 other) {
    return new Int4(x & other.x, y & other.y, z & other.z, w & other.w);
  }

  /** {@return the bitwise ors of corresponding components} */
  public Int4 or(Int4 other) {
    return new Int4(x | other.x, y | other.y, z | other.z, w | other.w);
  }

  /** {@return the bitwise exclusive ors of corresponding components} */
  public Int4 xor(Int4 other) {
    return new Int4(x ^ other.x, y ^ other.y, z ^ other.z, w ^ other.w);
  }

  /** {@return each component times a factor} */
  public Int4 times(int factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Int4 min(Int4 other) {
    return new Int4(
        Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z), Math.min(w, other.w));
  }

  /** {@return the greater of corresponding components} */
  public Int4 max(Int4 other) {
    return new Int4(
        Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z), Math.max(w, other.w));
  }

  /** {@return the sum of the components, from the first to the last} */
  public int sum() {
    return x + y + z + w;
  }

  /** {@return the dot product} */
  public int dot(Int4 other) {
    return times(other).sum();
  }

  /** Returns a component by its number, or 0 if there is none such. */
  int component(int index) {
    return index == 0 ? x : index == 1 ? y : index == 2 ? z : index == 3 ? w : 0;
  }
}
