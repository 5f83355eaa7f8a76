package dev.merapi.samples.llama;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/** Scales a vector to a root mean square of 1, and then by learnt weights. */
record Norm(Weights weights, float epsilon) {
  float[] apply(float[] vector) {
    float[] out = new float[vector.length];
    // Inside a parallel loop the sum stays on the device, so the host need not wait for it.
    for (@Parallel int once = 0; once < 1; once++) {
      @Reduce float squares = 0;
      for (@Parallel int i = 0; i < vector.length; i++) {
        squares += vector[i] * vector[i];
      }
      float scale = 1 / (float) Math.sqrt(squares / vector.length + epsilon);
      for (@Parallel int i = 0; i < vector.length; i++) {
        out[i] = vector[i] * scale * weights.get(i);
      }
    }
    return out;
  }
}
