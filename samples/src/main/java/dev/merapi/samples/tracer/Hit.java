package dev.merapi.samples.tracer;

/**
 * Where a ray meets a triangle.
 *
 * @param triangle its index in the scene
 * @param u the weight of its second corner
 * @param v the weight of its third corner
 */
record Hit(int triangle, float distance, float u, float v) {
  static Hit none() {
    return new Hit(-1, Float.MAX_VALUE, 0, 0);
  }

  boolean isNone() {
    return triangle < 0;
  }
}
