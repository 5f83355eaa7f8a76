package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** The algorithms that only move elements. */
final class Moves {
  private Moves() {}

  @Kernel
  static <T> void fill(Object array, T value) {
    Numbers<T> values = Numbers.of(array);
    if (Fallback.applies()) {
      JvmLoops.of(values).fill(value);
      return;
    }
    for (@Parallel int i = 0; i < values.length(); i++) {
      values.set(i, value);
    }
  }

  @Kernel
  static <T> void gather(Object fromArray, Object indexArray, Object toArray) {
    Arguments.checkApart(fromArray, toArray);
    Numbers<T> from = Numbers.of(fromArray);
    Numbers<Integer> indices = Numbers.of(indexArray);
    Numbers<T> to = Numbers.of(toArray);
    Arguments.checkSameLength("indices and to", indices.length(), to.length());
    if (Fallback.applies()) {
      JvmLoops.of(from).gather(Numbers.ints(indexArray), to);
      return;
    }
    for (@Parallel int i = 0; i < to.length(); i++) {
      to.set(i, from.get(indices.get(i)));
    }
  }

  @Kernel
  static <T> void scatter(Object fromArray, Object indexArray, Object toArray) {
    Arguments.checkApart(fromArray, toArray);
    Arguments.checkApart(indexArray, toArray);
    Numbers<T> from = Numbers.of(fromArray);
    Numbers<Integer> indices = Numbers.of(indexArray);
    Numbers<T> to = Numbers.of(toArray);
    Arguments.checkSameLength("from and indices", from.length(), indices.length());
    if (Fallback.applies()) {
      JvmLoops.of(from).scatter(Numbers.ints(indexArray), to);
      return;
    }
    for (@Parallel int i = 0; i < from.length(); i++) {
      to.set(indices.get(i), from.get(i));
    }
  }

  @Kernel
  static <T> void transpose(Object from, Object to, int rows, int columns) {
    Arguments.checkHolds("from", Arguments.length(from), 1, rows, columns);
    Arguments.checkHolds("to", Arguments.length(to), 1, columns, rows);
    Arguments.checkApart(from, to);
    if (Fallback.applies() && !Halves.areIn(from)) {
      JvmLoops.of(Numbers.<T>of(from)).transpose(Numbers.of(to), rows, columns);
      return;
    }
    for (@Parallel int row = 0; row < rows; row++) {
      for (@Parallel int column = 0; column < columns; column++) {
        int source = row * columns + column;
        int destination = column * rows + row;
        if (Halves.areIn(from)) {
          Halves.of(to).set(destination, Halves.of(from).get(source));
        } else {
          Numbers.<T>of(to).set(destination, Numbers.<T>of(from).get(source));
        }
      }
    }
  }
}
