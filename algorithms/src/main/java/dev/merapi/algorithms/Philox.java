package dev.merapi.algorithms;

import dev.merapi.kernel.Int4;

/**
 * Random numbers for use inside kernels: the counter-based generator Philox4x32-10 of Salmon,
 * Moraes, Dror and Shaw. Each iteration makes its own, which costs nothing and needs no memory.
 *
 * <pre>{@code
 * Gpu.forEach(noise.length, i -> noise[i] = new Philox(seed, i).nextGaussianFloat());
 * }</pre>
 *
 * <p>Outside {@code fastMath}, every method gives the same bits on the JVM and on every device. It
 * is not for cryptography, and one instance is not for several threads.
 */
public final class Philox {
  private static final int ROUNDS = 10;

  private final long seed;
  private final long stream;
  private long counter;

  // The words of the last block that have not been used, the next one first.
  private Int4 words = new Int4(0, 0, 0, 0);
  private int remaining;

  /**
   * Starts a stream of 2^66 words.
   *
   * @param seed the key, usually the same for a whole run
   * @param stream which of the seed's independent streams, usually the iteration's number
   */
  public Philox(long seed, long stream) {
    this.seed = seed;
    this.stream = stream;
  }

  /**
   * {@return any four words of a stream, without those before them}
   *
   * @param seed the key, its low word first
   * @param stream the upper half of the generator's counter
   * @param index the lower half: the block holds the stream's words from {@code 4 * index}
   */
  public static Int4 block(long seed, long stream, long index) {
    Int4 state = new Int4((int) index, (int) (index >>> 32), (int) stream, (int) (stream >>> 32));
    for (int round = 0; round < ROUNDS; round++) {
      long first = Integer.toUnsignedLong(state.x()) * 0xd251_1f53L;
      long second = Integer.toUnsignedLong(state.z()) * 0xcd9e_8d57L;
      int lowKey = (int) seed + round * 0x9e37_79b9;
      int highKey = (int) (seed >>> 32) + round * 0xbb67_ae85;
      state =
          new Int4(
              (int) (second >>> 32) ^ state.y() ^ lowKey,
              (int) second,
              (int) (first >>> 32) ^ state.w() ^ highKey,
              (int) first);
    }
    return state;
  }

  /** {@return the next word} */
  public int nextInt() {
    if (remaining == 0) {
      words = block(seed, stream, counter++);
      remaining = 4;
    }
    int word = words.x();
    words = new Int4(words.y(), words.z(), words.w(), 0);
    remaining--;
    return word;
  }

  /**
   * {@return a number from 0 to below the bound, each as likely as the others to one part in 2^33}
   *
   * @param bound a positive number
   */
  public int nextInt(int bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("The bound must be positive, but is " + bound);
    }
    // Sixty-four bits make the bias negligible, with no loop in which invocations would diverge.
    long low = Integer.toUnsignedLong(nextInt()) * bound;
    return (int) ((Integer.toUnsignedLong(nextInt()) * bound + (low >>> 32)) >>> 32);
  }

  /** {@return the next two words, the low one first} */
  public long nextLong() {
    return Integer.toUnsignedLong(nextInt()) | (long) nextInt() << 32;
  }

  /** {@return a uniform multiple of 2^-24, from 0 to below 1} */
  public float nextFloat() {
    return (float) (nextInt() >>> 8) * 0x1p-24f;
  }

  /** {@return a uniform multiple of 2^-53, from 0 to below 1} */
  public double nextDouble() {
    return (double) (nextLong() >>> 11) * 0x1p-53;
  }

  /** {@return a standard normal number, by Box and Muller's method, with no double arithmetic} */
  public float nextGaussianFloat() {
    float uniform = (float) (nextInt() >>> 1 | 1) * 0x1p-31f;
    int turn = nextInt();
    float angle = (float) (turn >> 7 | 1) * 0x1p-25f * (float) (Math.PI / 2);
    float cosine = Complex.onCircle(turn, new FloatReal(angle)).re().value();
    return (float) Math.sqrt(-2 * Series.log(uniform)) * cosine;
  }

  /** {@return a standard normal number, by Box and Muller's method} */
  public double nextGaussian() {
    double uniform = (double) (nextLong() >>> 1 | 1) * 0x1p-63;
    long turn = nextLong();
    double angle = (double) (turn >> 10 | 1) * 0x1p-54 * (Math.PI / 2);
    double cosine = Complex.onCircle((int) turn, new DoubleReal(angle)).re().value();
    return Math.sqrt(-2 * Series.log(uniform)) * cosine;
  }
}
