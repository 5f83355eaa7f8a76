package dev.merapi.samples.tracer;

/** The random numbers of one ray. */
final class Dice {
  static final int STEP = 0x9E3779B9;

  private int state;

  Dice(int seed, int pixel, int sample) {
    state = scramble(scramble(scramble(seed) + pixel) + sample);
  }

  /** Returns a number from 0 up to, but not including, 1. */
  float next() {
    state += STEP;
    return fraction(state);
  }

  static float fraction(int state) {
    return (scramble(state) >>> 8) * 0x1p-24f;
  }

  /** Returns a direction, any as likely as another, without the inexact sine and cosine. */
  Vec nextDirection() {
    while (true) {
      Vec point = new Vec(next(), next(), next()).times(2).minus(Vec.all(1));
      float squaredLength = point.dot(point);
      if (squaredLength <= 1 && squaredLength > 1e-6f) {
        return point.unit();
      }
    }
  }

  static int scramble(int bits) {
    bits = (bits ^ bits >>> 16) * 0x85EBCA6B;
    bits = (bits ^ bits >>> 13) * 0xC2B2AE35;
    return bits ^ bits >>> 16;
  }
}
