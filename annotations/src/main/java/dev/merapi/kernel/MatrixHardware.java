package dev.merapi.kernel;

import org.jspecify.annotations.Nullable;

/**
 * What a kernel's serial code needs to know to choose and to launch a grid kernel on cooperative
 * matrices.
 *
 * @param shape the shape that runs best
 * @param subgroupSize the lanes that hold one matrix
 */
public record MatrixHardware(MatrixShape shape, int subgroupSize) {
  /**
   * {@return what the device that runs this launch has for an input, or null if it has nothing} The
   * answer is a constant of the translation. The JVM has no such hardware.
   */
  public static @Nullable MatrixHardware of(MatrixShape.Input input) {
    return null;
  }
}
