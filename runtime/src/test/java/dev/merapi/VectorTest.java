package dev.merapi;

import dev.merapi.kernel.BFloat16;
import dev.merapi.kernel.Float2;
import dev.merapi.kernel.Float4;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Long2;
import dev.merapi.kernel.Packed;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Vectors, wide accesses and the small types. */
class VectorTest {
  private static float[] floats(int length) {
    Random random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) values[i] = random.nextFloat() * 100 - 50;
    return values;
  }

  @Kernel(localSize = 4)
  static void reverse(Grid g, FloatArray in, int shift, float[] out, int[] ints) {
    float[] staged = g.sharedFloats(16);
    Float4.load(in, 4 * g.x())
        .times(2)
        .plus(Float4.load(in, 4 * g.x() + shift))
        .store(staged, 4 * g.localX());
    g.barrier();
    Float4 other = Float4.load(staged, 12 - 4 * g.localX());
    Float2 pair = Float2.load(staged, 2 * g.localX());
    other.minus(Float4.of(pair.dot(pair) + staged[5])).store(out, 4 * g.x());
    Int4.load(ints, 4 * g.x()).plus(Int4.of(g.x())).store(ints, 4 * g.x());
  }

  @Kernel(localSize = 2)
  static void addPairs(Grid g, long[] in, int shift, long[] out) {
    Long2.load(in, 2 * g.x()).plus(Long2.load(in, 2 * g.x() + shift)).store(out, 2 * g.x());
  }

  @Test
  void longsMoveInPairs() {
    long[] in = new Random(1).longs(6).toArray();
    Oracle.check(Call.of(VectorTest::addPairs, Grid.of(2), in, 2, new long[4]));
    Oracle.check(Call.of(VectorTest::addPairs, Grid.of(2), in, 1, new long[4]));
  }

  @Test
  void wideAccessesWorkAtAnyAlignment() {
    try (FloatArray in = Gpu.floats(floats(40))) {
      Oracle.check(Call.of(VectorTest::reverse, Grid.groups(2), in, 4, new float[32], new int[32]));
      Oracle.check(
          Call.of(
              VectorTest::reverse, Grid.groups(2), in.slice(1, 40), 3, new float[32], new int[32]));
      Oracle.checkThrows(
          Call.of(
              VectorTest::reverse, Grid.groups(2), in.slice(0, 34), 4, new float[32], new int[32]));
    }
  }

  @Test
  void vectorsServeParallelLoopsToo() {
    float[] in = floats(40);
    float[] out = new float[40];
    Oracle.check(Call.forEach(10, i -> Float4.load(in, 4 * i).max(Float4.of(1)).store(out, 4 * i)));
  }

  @Kernel(localSize = 4)
  static void packed(Grid g, byte[] bytes, HalfArray halves, short[] shorts, int[] dots) {
    Int4 words = Packed.load(bytes, 16 * g.x());
    new Int4(
            Packed.dot(words.x(), words.y()),
            Packed.dotUnsigned(words.y(), words.z()),
            Packed.dotMixed(words.z(), words.w()),
            words.w())
        .store(dots, 4 * g.x());
    HalfArray staged = g.sharedHalves(32);
    Packed.store(staged, 8 * g.localX(), Packed.load(halves, 8 * g.x()));
    g.barrier();
    Packed.store(shorts, 8 * g.x(), Packed.load(staged, 24 - 8 * g.localX()));
    Float4.load(staged, 4 * g.localX()).times(1.1f).store(halves, 8 * g.x());
  }

  @Test
  void packedWordsAndDotProducts() {
    byte[] bytes = new byte[128];
    new Random(1).nextBytes(bytes);
    try (HalfArray halves = Gpu.halves(floats(64))) {
      Oracle.check(
          Call.of(VectorTest::packed, Grid.groups(2), bytes, halves, new short[64], new int[32]));
    }
  }

  @Test
  void conversionsGiveTheJvmsBits() {
    int[] bits = new Random(2).ints(2000).map(word -> word >> 3 ^ 0x38000000).toArray();
    float[] out = new float[2 * bits.length];
    Oracle.check(
        Call.forEach(
            bits.length,
            i -> {
              float value = Float.intBitsToFloat(bits[i]);
              out[2 * i] = Half.toFloat(Half.fromFloat(value));
              out[2 * i + 1] = BFloat16.toFloat(BFloat16.fromFloat(value));
            }));
  }
}
