package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Parallel;
import java.io.IOException;

/** The angles by which a token's position turns each pair in its queries and keys. */
record Rotations(FloatArray cosines, FloatArray sines, int pairs) {
  static Rotations of(GgufFile file, Shape shape, Storage storage) throws IOException {
    if (!file.get("llama.rope.scaling.type", String.class, "none").equals("none")
        || file.size("llama.rope.dimension_count", shape.headWidth()) != shape.headWidth()) {
      throw file.problem("has scaled or partial rotary positions, which are not supported");
    }
    int pairs = shape.headWidth() / 2;
    double base = file.get("llama.rope.freq_base", Double.class, 10_000.0);
    Weights slowing =
        file.unreadTensors().contains("rope_freqs.weight")
            ? storage.load("rope_freqs", 1, pairs)
            : null;
    FloatArray cosines = storage.floats(shape.context() * pairs);
    FloatArray sines = storage.floats(cosines.length());
    for (int pair = 0; pair < pairs; pair++) {
      double frequency =
          Math.pow(base, -(double) pair / pairs) / (slowing == null ? 1 : slowing.get(pair));
      for (int position = 0; position < shape.context(); position++) {
        cosines.set(position * pairs + pair, (float) Math.cos(position * frequency));
        sines.set(position * pairs + pair, (float) Math.sin(position * frequency));
      }
    }
    return new Rotations(cosines, sines, pairs);
  }

  /** Multiplies a vector by a matrix, and turns each pair of the product. */
  void project(Weights matrix, FloatArray vector, int position, FloatArray out) {
    for (@Parallel int pair = 0; pair < out.length() / 2; pair++) {
      float x = matrix.dot(2 * pair, vector);
      float y = matrix.dot(2 * pair + 1, vector);
      int angle = position * pairs + pair % pairs;
      out.set(2 * pair, x * cosines.get(angle) - y * sines.get(angle));
      out.set(2 * pair + 1, x * sines.get(angle) + y * cosines.get(angle));
    }
  }
}
