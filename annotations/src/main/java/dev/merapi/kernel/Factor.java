package dev.merapi.kernel;

/**
 * The left or the right matrix of a product. It loads halves from a {@link HalfArray}, bfloat16
 * values from shorts, or bytes, as its shape says.
 */
public final class Factor extends Matrix {
  private static final String WRONG_INPUT =
      "The array does not hold the input of the matrix's shape";

  Factor(Subgroup subgroup, MatrixShape shape, int use) {
    super(subgroup, shape, use);
  }

  /** Sets every element to a value, narrowed to the shape's input. */
  public void fill(float value) {
    MatrixShape.Input input = fragment.shape.input();
    if (input == MatrixShape.Input.HALF) {
      fragment.fill(Fragment.bits(Half.toFloat(Half.fromFloat(value))));
    } else if (input == MatrixShape.Input.BFLOAT16) {
      fragment.fill(BFloat16.fromFloat(value) << 16);
    } else {
      fragment.fill(widen((byte) value));
    }
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(HalfArray array, int offset, int stride, Layout layout) {
    holds(MatrixShape.Input.HALF);
    read(
        array, array.length(), 2, offset, stride, layout, index -> Fragment.bits(array.get(index)));
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(short[] array, int offset, int stride, Layout layout) {
    holds(MatrixShape.Input.BFLOAT16);
    read(array, array.length, 2, offset, stride, layout, index -> array[index] << 16);
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(ShortArray array, int offset, int stride, Layout layout) {
    holds(MatrixShape.Input.BFLOAT16);
    read(array, array.length(), 2, offset, stride, layout, index -> array.get(index) << 16);
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(byte[] array, int offset, int stride, Layout layout) {
    holdsBytes();
    read(array, array.length, 1, offset, stride, layout, index -> widen(array[index]));
  }

  /** Loads the matrix that starts at {@code offset}. */
  public void load(ByteArray array, int offset, int stride, Layout layout) {
    holdsBytes();
    read(array, array.length(), 1, offset, stride, layout, index -> widen(array.get(index)));
  }

  private int widen(byte value) {
    return fragment.shape.input() == MatrixShape.Input.BYTE ? value : value & 255;
  }

  private void holds(MatrixShape.Input input) {
    Fragment.require(fragment.shape.input() == input, WRONG_INPUT);
  }

  private void holdsBytes() {
    Fragment.require(fragment.shape.isIntegral(), WRONG_INPUT);
  }
}
