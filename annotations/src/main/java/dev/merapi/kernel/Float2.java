package dev.merapi.kernel;

/**
 * Two {@code float} values. In a kernel they live in registers, and move to and from memory in one
 * wide access.
 *
 * @param x the first component
 * @param y the second component
 */
public record Float2(float x, float y) {
  /** {@return one value in every component} */
  public static Float2 of(float value) {
    return new Float2(value, value);
  }

  /** {@return the elements from {@code index} on} The access is wide if that is a multiple of 2. */
  public static Float2 load(float[] array, int index) {
    return new Float2(array[index], array[index + 1]);
  }

  /** {@return as {@link #load(float[], int)}} */
  public static Float2 load(FloatArray array, int index) {
    return new Float2(array.get(index), array.get(index + 1));
  }

  /** {@return as {@link #load(float[], int)}} */
  public static Float2 load(HalfArray array, int index) {
    return new Float2(array.get(index), array.get(index + 1));
  }

  /** Replaces the elements from {@code index} on. The access is wide if that is a multiple of 2. */
  public void store(float[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }

  /** As {@link #store(float[], int)}. */
  public void store(FloatArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
  }

  /** As {@link #store(float[], int)}. */
  public void store(HalfArray array, int index) {
    array.set(index, x);
    array.set(index + 1, y);
  }

  /** {@return the sums of corresponding components} */
  public Float2 plus(Float2 other) {
    return new Float2(x + other.x, y + other.y);
  }

  /** {@return the differences of corresponding components} */
  public Float2 minus(Float2 other) {
    return new Float2(x - other.x, y - other.y);
  }

  /** {@return the products of corresponding components} */
  public Float2 times(Float2 other) {
    return new Float2(x * other.x, y * other.y);
  }

  /** {@return the quotients of corresponding components} */
  public Float2 dividedBy(Float2 other) {
    return new Float2(x / other.x, y / other.y);
  }

  /** {@return each component times a factor} */
  public Float2 times(float factor) {
    return times(of(factor));
  }

  /** {@return the lesser of corresponding components} */
  public Float2 min(Float2 other) {
    return new Float2(Math.min(x, other.x), Math.min(y, other.y));
  }

  /** {@return the greater of corresponding components} */
  public Float2 max(Float2 other) {
    return new Float2(Math.max(x, other.x), Math.max(y, other.y));
  }

  /** {@return the sum of the components, from the first to the last} */
  public float sum() {
    return x + y;
  }

  /** {@return the dot product} */
  public float dot(Float2 other) {
    return times(other).sum();
  }
}
