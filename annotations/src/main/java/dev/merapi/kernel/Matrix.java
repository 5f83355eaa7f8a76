package dev.merapi.kernel;

import java.util.function.IntUnaryOperator;

/**
 * A small matrix that the lanes of a subgroup hold between them, for matrix hardware (tensor cores)
 * to work on. {@link Subgroup} makes one, full of zeros.
 *
 * <p>All lanes of a whole subgroup call each method together, with the same arguments. The offset
 * and the stride of a load or a store are multiples of 16 bytes, or of one row (one column in
 * {@link Layout#COLUMN_MAJOR}) if that is shorter.
 */
public abstract sealed class Matrix permits Factor, FloatMatrix, IntMatrix {
  private static final int ALIGNMENT = 16;

  final Fragment fragment;

  Matrix(Subgroup subgroup, MatrixShape shape, int use) {
    Grid grid = subgroup.grid();
    int surplus =
        grid.sizeX() % grid.localSizeX()
            | grid.sizeY() % grid.localSizeY()
            | grid.sizeZ() % grid.localSizeZ();
    Fragment.require(
        surplus == 0 && grid.localCount() % subgroup.size() == 0,
        "Matrices need whole groups of whole subgroups");
    this.fragment = new Fragment(subgroup, shape, use);
  }

  /** {@return the number of rows} */
  public final int rows() {
    return fragment.rows();
  }

  /** {@return the number of columns} */
  public final int columns() {
    return fragment.columns();
  }

  final void read(
      Object array,
      int length,
      int bytes,
      int offset,
      int stride,
      Layout layout,
      IntUnaryOperator reader) {
    checkPlace(length, bytes, offset, stride, layout);
    fragment.load(array, offset, stride, layout, reader);
  }

  final void write(
      Object array,
      int length,
      int bytes,
      int offset,
      int stride,
      Layout layout,
      Fragment.Writer writer) {
    checkPlace(length, bytes, offset, stride, layout);
    Fragment.require(
        stride >= (layout == Layout.ROW_MAJOR ? columns() : rows()),
        "A stored matrix overlaps itself");
    fragment.store(array, offset, stride, layout, writer);
  }

  final void addProduct(Factor left, Factor right) {
    Fragment.require(
        left.fragment.use == Fragment.LEFT && right.fragment.use == Fragment.RIGHT,
        "A product takes a left and then a right matrix");
    checkShape(left);
    checkShape(right);
    Fragment.require(
        left.fragment.shape.input() == fragment.shape.input()
            && right.fragment.shape.input() == fragment.shape.input()
            && left.columns() == fragment.shape.k()
            && right.rows() == fragment.shape.k(),
        "The matrices of a product must have one MatrixShape");
    fragment.multiplyAdd(left.fragment, right.fragment);
  }

  final void checkShape(Matrix other) {
    Fragment.require(
        other.fragment.shape.m() == fragment.shape.m()
            && other.fragment.shape.n() == fragment.shape.n(),
        "The matrices differ in shape");
  }

  private void checkPlace(int length, int bytes, int offset, int stride, Layout layout) {
    int lines = layout == Layout.ROW_MAJOR ? rows() : columns();
    int line = layout == Layout.ROW_MAJOR ? columns() : rows();
    Fragment.require(
        ((offset | stride) & (Math.min(line, ALIGNMENT / bytes) - 1)) == 0,
        "A matrix's offset and stride must be multiples of 16 bytes");
    Fragment.require(stride >= 0, "A matrix's stride cannot be negative");
    Elements.checkIndex(offset, length);
    Elements.checkIndex(
        (int) Math.min(offset + (lines - 1L) * stride + line - 1, Integer.MAX_VALUE), length);
  }
}
