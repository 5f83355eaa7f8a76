package dev.merapi.samples.llama;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.IOException;

/** A gated network of two stages, which works on each token alone. */
record FeedForward(Norm norm, Weights gate, Weights up, Weights down, int width) {
  static FeedForward load(String prefix, Shape shape, Storage storage) throws IOException {
    return new FeedForward(
        new Norm(storage.load(prefix + "ffn_norm", 1, shape.width()), shape.epsilon()),
        storage.load(prefix + "ffn_gate", shape.hidden(), shape.width()),
        storage.load(prefix + "ffn_up", shape.hidden(), shape.width()),
        storage.load(prefix + "ffn_down", shape.width(), shape.hidden()),
        shape.hidden());
  }

  @Kernel(fastMath = true)
  void addTo(float[] state) {
    float[] input = norm.apply(state);
    float[] hidden = new float[width];
    for (@Parallel int row = 0; row < width; row++) {
      float opening = gate.dot(row, input);
      hidden[row] = opening / (1 + (float) Math.exp(-opening)) * up.dot(row, input);
    }
    for (@Parallel int row = 0; row < state.length; row++) {
      state[row] += down.dot(row, hidden);
    }
  }
}
