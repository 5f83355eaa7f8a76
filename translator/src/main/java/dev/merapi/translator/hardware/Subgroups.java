package dev.merapi.translator.hardware;

import dev.merapi.kernel.MatrixShape;
import java.util.List;

/**
 * A device's subgroups. One that cannot vote, shuffle and reduce counts as having subgroups of one
 * invocation, which need no instructions.
 *
 * @param size the lanes that a kernel gets unless it requires another number
 * @param smallest the least that a kernel can require, apart from 1
 * @param largest the most that a kernel can require
 * @param matrixShapes the shapes that subgroups of {@code size} multiply in hardware, best first
 */
public record Subgroups(int size, int smallest, int largest, List<MatrixShape> matrixShapes) {
  /** Subgroups that always have this size, and no matrix hardware. */
  public static Subgroups of(int size) {
    return new Subgroups(size, size, size, List.of());
  }

  /** Whether a kernel can require this size. */
  public boolean allows(int required) {
    return required == 1 || (smallest <= required && required <= largest);
  }

  /** The shapes that subgroups of some size multiply in hardware. */
  public List<MatrixShape> matrixShapes(int lanes) {
    return lanes == size ? matrixShapes : List.of();
  }
}
