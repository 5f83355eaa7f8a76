package dev.merapi.kernel;

/**
 * Arrays that a device does not clear, for a kernel that writes each element before it reads it.
 * Until then an element's value is unspecified, and may come from another launch. So this needs
 * {@code @Kernel(checked = false)}: in any other kernel, and on the JVM, they start as zeros.
 */
public final class Scratch {
  private Scratch() {}

  /** {@return as {@code new int[length]}, but not cleared} */
  public static int[] ints(int length) {
    return new int[length];
  }

  /** {@return as {@code new long[length]}, but not cleared} */
  public static long[] longs(int length) {
    return new long[length];
  }

  /** {@return as {@code new float[length]}, but not cleared} */
  public static float[] floats(int length) {
    return new float[length];
  }

  /** {@return as {@code new double[length]}, but not cleared} */
  public static double[] doubles(int length) {
    return new double[length];
  }

  /** {@return as {@link Grid#sharedInts}, but not cleared} */
  public static int[] sharedInts(Grid grid, int length) {
    return grid.sharedInts(length);
  }

  /** {@return as {@link Grid#sharedLongs}, but not cleared} */
  public static long[] sharedLongs(Grid grid, int length) {
    return grid.sharedLongs(length);
  }

  /** {@return as {@link Grid#sharedFloats}, but not cleared} */
  public static float[] sharedFloats(Grid grid, int length) {
    return grid.sharedFloats(length);
  }

  /** {@return as {@link Grid#sharedDoubles}, but not cleared} */
  public static double[] sharedDoubles(Grid grid, int length) {
    return grid.sharedDoubles(length);
  }

  /** {@return as {@link Grid#sharedHalves}, but not cleared} */
  public static HalfArray sharedHalves(Grid grid, int length) {
    return grid.sharedHalves(length);
  }
}
