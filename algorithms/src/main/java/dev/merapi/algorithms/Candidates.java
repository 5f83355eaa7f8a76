package dev.merapi.algorithms;

import org.jspecify.annotations.Nullable;

/**
 * Rows of the elements that may still be among the greatest, in any order.
 *
 * @param indices the columns that they came from, or null if they are still there
 */
record Candidates<T>(Numbers<T> values, int @Nullable [] indices, int columns) {
  int index(int rowStart, int column) {
    return indices == null ? column : indices[rowStart + column];
  }
}
