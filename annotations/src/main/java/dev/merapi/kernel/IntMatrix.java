package dev.merapi.kernel;

/** A matrix of {@code int} sums, which wrap as Java's do. */
public final class IntMatrix extends Matrix {
  /** A function of one element. */
  @FunctionalInterface
  public interface Mapping {
    /** {@return an element's new value} */
    int apply(int element);
  }

  /** A function of corresponding elements. */
  @FunctionalInterface
  public interface Combination {
    /** {@return an element's new value} */
    int apply(int element, int other);
  }

  IntMatrix(Subgroup subgroup, MatrixShape shape) {
    super(subgroup, shape, Fragment.SUM);
    Fragment.require(shape.isIntegral(), "Halves and bfloat16 values add up in a FloatMatrix");
  }

  /** Sets every element. */
  public void fill(int value) {
    fragment.fill(value);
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
  public void combine(IntMatrix other, Combination combination) {
    checkShape(other);
    for (int element = 0; element < fragment.count(); element++) {
      int result = combination.apply(fragment.get(element), other.fragment.get(element));
      fragment.set(element, result);
    }
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(int[] array, int offset, int stride, Layout layout) {
    read(array, array.length, 4, offset, stride, layout, index -> array[index]);
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(IntArray array, int offset, int stride, Layout layout) {
    read(array, array.length(), 4, offset, stride, layout, index -> array.get(index));
  }

  /** Stores the matrix from {@code offset} on. */
  public void store(int[] array, int offset, int stride, Layout layout) {
    write(array, array.length, 4, offset, stride, layout, (index, bits) -> array[index] = bits);
  }

  /** Stores the matrix from {@code offset} on. */
  public void store(IntArray array, int offset, int stride, Layout layout) {
    write(
        array, array.length(), 4, offset, stride, layout, (index, bits) -> array.set(index, bits));
  }
}
