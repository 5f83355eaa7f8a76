package dev.merapi.samples.tracer;

/** A half-line, whose direction has length 1. */
record Ray(Vec origin, Vec direction) {
  Vec at(float distance) {
    return origin.plus(direction.times(distance));
  }
}
