package dev.merapi.algorithms;

/**
 * The shape of a matrix product, in which an m by k matrix times a k by n one gives an m by n one.
 *
 * @param aTransposed whether {@code a} is stored as its transpose, k by m
 * @param bTransposed whether {@code b} is stored as its transpose, n by k
 * @param batches how many products there are, with their matrices one after another in each array
 */
public record Product(int m, int n, int k, boolean aTransposed, boolean bTransposed, int batches) {
  /** Refuses a negative size. */
  public Product {
    if ((m | n | k | batches) < 0) {
      throw new IllegalArgumentException(
          "A size is negative: m " + m + ", n " + n + ", k " + k + ", batches " + batches);
    }
  }

  /** Returns the shape of one product of matrices that are not transposed. */
  public static Product of(int m, int n, int k) {
    return new Product(m, n, k, false, false, 1);
  }

  /** Returns this shape with {@code a} stored as its transpose. */
  public Product withATransposed() {
    return new Product(m, n, k, true, bTransposed, batches);
  }

  /** Returns this shape with {@code b} stored as its transpose. */
  public Product withBTransposed() {
    return new Product(m, n, k, aTransposed, true, batches);
  }

  /** Returns this shape for so many products. */
  public Product withBatches(int count) {
    return new Product(m, n, k, aTransposed, bTransposed, count);
  }
}
