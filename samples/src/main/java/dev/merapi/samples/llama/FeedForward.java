package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.IOException;

/** A gated network of two stages, which works on each token alone. */
record FeedForward(Weights norm, Weights gate, Weights up, Weights down) {
  static FeedForward load(String prefix, Shape shape, Storage storage) throws IOException {
    return new FeedForward(
        storage.load(prefix + "ffn_norm", 1, shape.width()),
        storage.load(prefix + "ffn_gate", shape.hidden(), shape.width()),
        storage.load(prefix + "ffn_up", shape.hidden(), shape.width()),
        storage.load(prefix + "ffn_down", shape.width(), shape.hidden()));
  }

  @Kernel(fastMath = true)
  void apply(Step step) {
    FloatArray input = step.input();
    step.normalise(norm);
    for (@Parallel int row = 0; row < step.hidden().length(); row++) {
      @Reduce float opening = 0;
      @Reduce float signal = 0;
      for (@Parallel int i = 0; i < input.length(); i++) {
        opening += gate.get(row * input.length() + i) * input.get(i);
        signal += up.get(row * input.length() + i) * input.get(i);
      }
      step.hidden().set(row, opening / (1 + (float) Math.exp(-opening)) * signal);
    }
    step.addProduct(down, step.hidden());
  }
}
