package dev.merapi.samples.tracer;

/** A point, a direction or a colour. */
record Vec(float x, float y, float z) {
  static Vec all(float value) {
    return new Vec(value, value, value);
  }

  Vec plus(Vec other) {
    return new Vec(x + other.x, y + other.y, z + other.z);
  }

  Vec minus(Vec other) {
    return new Vec(x - other.x, y - other.y, z - other.z);
  }

  Vec times(Vec other) {
    return new Vec(x * other.x, y * other.y, z * other.z);
  }

  Vec times(float factor) {
    return new Vec(x * factor, y * factor, z * factor);
  }

  Vec min(Vec other) {
    return new Vec(Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z));
  }

  Vec max(Vec other) {
    return new Vec(Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z));
  }

  Vec cross(Vec other) {
    return new Vec(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
  }

  Vec reciprocal() {
    return new Vec(1 / x, 1 / y, 1 / z);
  }

  Vec unit() {
    return times(1 / (float) Math.sqrt(dot(this)));
  }

  float dot(Vec other) {
    return x * other.x + y * other.y + z * other.z;
  }

  float least() {
    return Math.min(x, Math.min(y, z));
  }

  float greatest() {
    return Math.max(x, Math.max(y, z));
  }
}
