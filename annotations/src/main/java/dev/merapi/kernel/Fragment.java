package dev.merapi.kernel;

import java.util.function.IntUnaryOperator;

/**
 * One lane's part of a cooperative matrix, as the JVM and a GPU without matrix hardware hold it.
 * With that hardware, its allocation, its elements and its loads, stores and products are
 * instructions.
 *
 * <p>The lanes form a rectangle. Each holds a lattice of the sum, and the whole rows of the left
 * and columns of the right matrix that it needs, so a product takes no exchange between lanes.
 * Elements are the bits of floats, or for an integral shape ints.
 */
final class Fragment {
  static final int LEFT = 0;
  static final int RIGHT = 1;
  static final int SUM = 2;

  /** Stores an element's bits at an index of an array. */
  interface Writer {
    void write(int index, int bits);
  }

  final Subgroup subgroup;
  final MatrixShape shape;
  final int use;
  private final int[] elements;

  Fragment(Subgroup subgroup, MatrixShape shape, int use) {
    this.subgroup = subgroup;
    this.shape = shape;
    this.use = use;
    this.elements = allocate(shape, use, ownRows() * ownColumns());
  }

  /** Returns the shape that suits the device best. */
  static MatrixShape preferredShape(MatrixShape.Input input) {
    return new MatrixShape(input, 16, 16, 16);
  }

  static int[] allocate(MatrixShape shape, int use, int count) {
    return new int[count];
  }

  int count() {
    return elements.length;
  }

  int get(int element) {
    return elements[element];
  }

  void set(int element, int bits) {
    elements[element] = bits;
  }

  void fill(int bits) {
    for (int element = 0; element < elements.length; element++) {
      elements[element] = bits;
    }
  }

  /** Loads from an array that {@code reader} gives the elements of. */
  void load(Object array, int offset, int stride, Layout layout, IntUnaryOperator reader) {
    for (int element = 0; element < elements.length; element++) {
      elements[element] = reader.applyAsInt(index(element, offset, stride, layout));
    }
  }

  /** Stores to an array that {@code writer} sets the elements of. */
  void store(Object array, int offset, int stride, Layout layout, Writer writer) {
    // Hardware moves a whole matrix at once, so no lane may still have to load what this
    // overwrites.
    subgroup.barrier();
    for (int element = 0; element < elements.length; element++) {
      writer.write(index(element, offset, stride, layout), elements[element]);
    }
    subgroup.barrier();
  }

  void multiplyAdd(Fragment left, Fragment right) {
    for (int element = 0; element < elements.length; element++) {
      int sum = elements[element];
      for (int k = 0; k < shape.k(); k++) {
        int a = left.elements[element / ownColumns() * shape.k() + k];
        int b = right.elements[k * ownColumns() + element % ownColumns()];
        sum = shape.isIntegral() ? sum + a * b : bits(value(sum) + value(a) * value(b));
      }
      elements[element] = sum;
    }
  }

  /** Takes the values of an integral sum, as floats. */
  void convert(Fragment integers) {
    for (int element = 0; element < elements.length; element++) {
      elements[element] = bits((float) integers.elements[element]);
    }
  }

  /** Throws if an argument is wrong. A kernel that drops its bounds checks drops these too. */
  static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  int rows() {
    return use == RIGHT ? shape.k() : shape.m();
  }

  int columns() {
    return use == LEFT ? shape.k() : shape.n();
  }

  static int bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  static float value(int bits) {
    return Float.intBitsToFloat(bits);
  }

  private int index(int element, int offset, int stride, Layout layout) {
    int row = element / ownColumns() * rowStep() + subgroup.lane() / lanesAcross() % rowStep();
    int column = element % ownColumns() * columnStep() + subgroup.lane() % columnStep();
    return offset + (layout == Layout.ROW_MAJOR ? row * stride + column : column * stride + row);
  }

  private int ownRows() {
    return rows() / rowStep();
  }

  private int ownColumns() {
    return columns() / columnStep();
  }

  private int rowStep() {
    return use == RIGHT ? 1 : Math.min(shape.m(), subgroup.size() / lanesAcross());
  }

  private int columnStep() {
    return use == LEFT ? 1 : lanesAcross();
  }

  private int lanesAcross() {
    return Math.min(shape.n(), 1 << (Integer.numberOfTrailingZeros(subgroup.size()) + 1) / 2);
  }
}
