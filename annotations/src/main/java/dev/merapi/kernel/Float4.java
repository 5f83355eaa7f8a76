package dev.merapi.kernel;

/**
 * Four {@code float} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 * @param z the third component
 * @param w the fourth component
 */
public record Float4(float x, float y, float z, float w) {
  /** {@return one value in every component} */
  public static Float4 of(float value) {
    return new Float4(value, value, value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 4. */
  public static Float4 load(float[] array, int index) {
    return new Float4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** {@return as {@link #load(float[], int)}} */
  public static Float4 load(FloatArray array, int index) {
    return new Float4(
        array.get(index), array.get(index + 1), array.get(index + 2), array.get(index + 3));
  }

  /** {@return as {@link #load(float[], int)}} */
  public static Float4 load(HalfArray array, int index) {
    return new Float4(
        array.get(index), array.get(index + 1), array.get(index + 2), array.get(index + 3));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 4. */
  public void store(float[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }

  /** As {@link #store(float[], int)}. */
  public void store(FloatArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
    array.set(index + 2, z);
    array.set(index + 3, w);
  }

  /** As {@link #store(float[], int)}. */
  public void store(HalfArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
    array.set(index + 2, z);
    array.set(index + 3, w);
  }

  /** {@return the sums of corresponding components} */
  public Float4 plus(Float4 other) {
    return new Float4(x + other.x, y + other.y, z + other.z, w + other.w);
  }

  /** {@return the differences of corresponding components} */
  public Float4 minus(Float4 other) {
    return new Float4(x - other.x, y - other.y, z - other.z, w - other.w);
  }

  /** {@return the products of corresponding components} */
  public Float4 times(Float4 other) {
    return new Float4(x * other.x, y * other.y, z * other.z, w * other.w);
  }

  /** {@return the quotients of corresponding components} */
  public Float4 dividedBy(Float4 other) {
    return new Float4(x / other.x, y / other.y, z / other.z, w / other.w);
  }

  /** {@return each component times a factor} */
  public Float4 times(float factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Float4 min(Float4 other) {
    return new Float4(
        Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z), Math.min(w, other.w));
  }

  /** {@return the greater of corresponding components} */
  public Float4 max(Float4 other) {
    return new Float4(
        Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z), Math.max(w, other.w));
  }

  /** {@return the sum of the components, from the first to the last} */
  public float sum() {
    return x + y + z + w;
  }

  /** {@return the dot product} */
  public float dot(Float4 other) {
    return times(other).sum();
  }
}
