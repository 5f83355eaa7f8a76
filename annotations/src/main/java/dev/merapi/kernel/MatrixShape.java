package dev.merapi.kernel;

/**
 * The shape of the step {@code sum += left * right} that a subgroup takes together: {@code left} is
 * m by k, {@code right} is k by n, and {@code sum} is m by n. In a kernel it must be a constant.
 *
 * <p>Any shape runs on any device. Those that {@code Device.matrixShapes()} lists run on its matrix
 * hardware.
 *
 * @param input what the left and right matrices hold
 * @param m the rows of the sum, a power of two from 8 to 64, as are the others
 * @param n the columns of the sum
 * @param k the length of each dot product
 */
public record MatrixShape(Input input, int m, int n, int k) {
  /** What the factors of a product hold. */
  public enum Input {
    /** Halves, which add up in a {@link FloatMatrix}. */
    HALF,
    /** {@link BFloat16} values, which add up in a {@link FloatMatrix}. */
    BFLOAT16,
    /** Signed bytes, which add up in an {@link IntMatrix}. */
    BYTE,
    /** Unsigned bytes, which add up in an {@link IntMatrix}. */
    UNSIGNED_BYTE
  }

  /** Checks the sizes. */
  public MatrixShape {
    if (!isSide(m) || !isSide(n) || !isSide(k)) {
      throw new IllegalArgumentException("The sides of a matrix are powers of two from 8 to 64");
    }
  }

  /** {@return whether the products are integers} */
  public boolean isIntegral() {
    return input == Input.BYTE || input == Input.UNSIGNED_BYTE;
  }

  /** {@return whether a matrix can have this many rows or columns} */
  public static boolean isSide(int length) {
    return length == 8 || length == 16 || length == 32 || length == 64;
  }
}
