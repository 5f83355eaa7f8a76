package dev.merapi;

import java.util.Random;

/** Seeded test data. */
final class Numbers {
  private Numbers() {}

  static float[] floats(int length) {
    Random random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) values[i] = random.nextFloat() - 0.5f;
    return values;
  }

  static double[] doubles(int length) {
    return new Random(length).doubles(length, -1, 1).toArray();
  }

  static int[] ints(int length, int bound) {
    return new Random(length).ints(length, 0, bound).toArray();
  }

  static byte[] bytes(int length) {
    byte[] values = new byte[length];
    new Random(length).nextBytes(values);
    return values;
  }
}
