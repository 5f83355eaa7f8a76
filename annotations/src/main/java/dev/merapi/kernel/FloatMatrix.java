package dev.merapi.kernel;

/**
 * A matrix of {@code float} sums, whose products add up in an order and a precision of the device's
 * choice.
 */
public final class FloatMatrix extends Matrix {
  /** A function of one element. */
  @FunctionalInterface
  public interface Mapping {
    /** {@return an element's new value} */
    float apply(float element);
  }

  /** A function of corresponding elements. */
  @FunctionalInterface
  public interface Combination {
    /** {@return an element's new value} */
    float apply(float element, float other);
  }

  FloatMatrix(Subgroup subgroup, MatrixShape shape) {
    super(subgroup, shape, Fragment.SUM);
    Fragment.require(!shape.isIntegral(), "Bytes add up in an IntMatrix");
  }

  /** Sets every element. */
  public void fill(float value) {
    fragment.fill(Fragment.bits(value));
  }

  /** Adds the product of two matrices of this one's shape. */
  public void multiplyAdd(Factor left, Factor right) {
    addProduct(left, right);
  }

  /** Replaces each element by a function of it. */
  public void map(Mapping mapping) {
    combine(this, (element, same) -> mapping.apply(element));
  }

  /** Replaces each element by a function of it and of another matrix's element. */
  public void combine(FloatMatrix other, Combination combination) {
    checkShape(other);
    for (int element = 0; element < fragment.count(); element++) {
      float result =
          combination.apply(
              Fragment.value(fragment.get(element)), Fragment.value(other.fragment.get(element)));
      fragment.set(element, Fragment.bits(result));
    }
  }

  /** Takes the elements of a matrix of integers with as many rows and columns. */
  public void convert(IntMatrix integers) {
    checkShape(integers);
    fragment.convert(integers.fragment);
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(float[] array, int offset, int stride, Layout layout) {
    read(array, array.length, 4, offset, stride, layout, index -> Fragment.bits(array[index]));
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(FloatArray array, int offset, int stride, Layout layout) {
    read(
        array, array.length(), 4, offset, stride, layout, index -> Fragment.bits(array.get(index)));
  }

  /** Stores the matrix from {@code offset} on. */
  public void store(float[] array, int offset, int stride, Layout layout) {
    write(
        array,
        array.length,
        4,
        offset,
        stride,
        layout,
        (index, bits) -> array[index] = Fragment.value(bits));
  }

  /** Stores the matrix from {@code offset} on. */
  public void store(FloatArray array, int offset, int stride, Layout layout) {
    write(
        array,
        array.length(),
        4,
        offset,
        stride,
        layout,
        (index, bits) -> array.set(index, Fragment.value(bits)));
  }

  /** Stores the matrix from {@code offset} on, as halves. */
  public void store(HalfArray array, int offset, int stride, Layout layout) {
    write(
        array,
        array.length(),
        2,
        offset,
        stride,
        layout,
        (index, bits) -> array.set(index, Fragment.value(bits)));
  }
}
