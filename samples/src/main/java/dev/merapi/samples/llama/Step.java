package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/**
 * What all the layers share as a token passes through them. The arrays are made once, since new
 * ones would be cleared for each layer.
 *
 * @param state the vector that each layer adds to
 * @param input the state, normalised
 * @param scores for each head, one for each position
 */
record Step(
    Shape shape,
    Rotations rotations,
    FloatArray state,
    FloatArray input,
    FloatArray query,
    FloatArray scores,
    FloatArray blend,
    FloatArray hidden) {
  static Step allocate(Shape shape, Rotations rotations, Storage storage) {
    return new Step(
        shape,
        rotations,
        storage.floats(shape.width()),
        storage.floats(shape.width()),
        storage.floats(shape.queryWidth()),
        storage.floats(shape.heads() * shape.context()),
        storage.floats(shape.queryWidth()),
        storage.floats(shape.hidden()));
  }

  /** Sets the input to the state, scaled to a root mean square of 1 and then by learnt weights. */
  void normalise(Weights weights) {
    @Reduce float squares = 0;
    for (@Parallel int i = 0; i < state.length(); i++) {
      squares += state.get(i) * state.get(i);
    }
    float scale = 1 / (float) Math.sqrt(squares / state.length() + shape.epsilon());
    for (@Parallel int i = 0; i < state.length(); i++) {
      input.set(i, state.get(i) * scale * weights.get(i));
    }
  }

  /** Adds a matrix times a vector to the state. */
  void addProduct(Weights matrix, FloatArray vector) {
    for (@Parallel int row = 0; row < state.length(); row++) {
      state.set(row, state.get(row) + matrix.dot(row, vector));
    }
  }
}
