package dev.merapi.translator.ir.attribute;

import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.ir.type.Kind;

/**
 * An operation on a matrix that a subgroup holds in hardware. The matrix is a variable: the {@code
 * i32[]} that NEW gives stands for it, is only ever an operand of these operations, and comes
 * first. Its elements travel as the bits of a float, or as ints.
 */
public record MatrixOperation(Action action, MatrixShape shape, Use use, Layout layout) {
  /** The operations, with their operands after the matrix. */
  public enum Action {
    /** A matrix of zeros. */
    NEW,
    /** How many elements this lane holds. */
    COUNT,
    /** (element). */
    GET,
    /** (element, bits). */
    SET,
    /** (bits). */
    FILL,
    /** (array, offset, stride), each a multiple of {@link #alignment} bytes. */
    LOAD,
    STORE,
    /** (left, right). */
    MULTIPLY_ADD,
    /** (sum of integers). */
    CONVERT
  }

  /** A matrix's place in {@code sum += left * right}. */
  public enum Use {
    LEFT,
    RIGHT,
    SUM
  }

  /** Whether its second operand is an array. */
  public boolean movesData() {
    return action == Action.LOAD || action == Action.STORE;
  }

  public int rows() {
    return use == Use.RIGHT ? shape.k() : shape.m();
  }

  public int columns() {
    return use == Use.LEFT ? shape.k() : shape.n();
  }

  /** The bytes that a load or a store is aligned to, in an array of this kind. */
  public int alignment(Kind kind) {
    return Math.min(16, (layout == Layout.ROW_MAJOR ? columns() : rows()) * kind.bytes());
  }
}
