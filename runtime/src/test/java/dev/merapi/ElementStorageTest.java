package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Elements that are narrower than a word, and arrays that live inside an invocation. */
class ElementStorageTest {
  static void narrow(byte[] bytes, short[] shorts, char[] chars, boolean[] flags, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      out[i] = bytes[i] + 3 * shorts[i] + 5 * chars[i] + (flags[i] ? 7 : 0);
      bytes[i] += (byte) (37 * i);
      shorts[i] -= (short) (9001 * i);
      chars[i] -= (char) (7919 * i);
      flags[i] ^= i % 3 == 0;
    }
  }

  @Test
  void narrowElementsExtendAndTruncate() {
    for (int n : new int[] {5, 1027}) {
      Oracle.check(
          Call.of(
              ElementStorageTest::narrow,
              new byte[n],
              new short[n],
              new char[n],
              new boolean[n],
              new int[n]));
    }
  }

  static void reduceChars(@Reduce char[] products, @Reduce char[] largest, int[] keys) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      products[keys[i]] = (char) (products[keys[i]] * 3);
      largest[keys[i]] = (char) Math.max(largest[keys[i]], (char) (50_000 + i));
    }
  }

  @Test
  void reducedCharsAreUnsigned() {
    char[] large = {40_001, 1, 65_535};
    int[] keys = new Random(1).ints(100, 0, large.length).toArray();
    Oracle.check(Call.of(ElementStorageTest::reduceChars, large.clone(), large.clone(), keys));
  }

  @Test
  void aSliceAtAnOddOffsetLeavesItsNeighbours() {
    try (ByteArray whole = Gpu.bytes(new byte[] {1, 2, 3, 4, 5, 6, 7})) {
      ByteArray part = whole.slice(1, 6);
      Gpu.forEach(part.length(), i -> part.set(i, (byte) -part.get(i)));
      assertThat(whole.toArray()).containsExactly(1, -2, -3, -4, -5, -6, 7);
    }
  }

  @Test
  void everyHalfAndEveryTieRoundsAsOnTheJvm() {
    float[] values = new float[4 << Short.SIZE];
    for (int bits = 0; bits < 1 << Short.SIZE; bits++) {
      float half = Half.toFloat((short) bits);
      float tie = half / 2 + Half.toFloat((short) (bits + 1)) / 2;
      System.arraycopy(
          new float[] {half, tie, Math.nextUp(tie), Math.nextDown(tie)}, 0, values, 4 * bits, 4);
    }
    values[1] = 65_520f;
    float[] loaded = new float[values.length];
    try (HalfArray halves = Gpu.halves(values.length);
        HalfArray expected = Gpu.halves(values)) {
      Gpu.forEach(values.length, i -> halves.set(i, values[i]));
      Gpu.forEach(values.length, i -> loaded[i] = halves.get(i));
      assertThat(Arrays.mismatch(loaded, expected.toArray())).isEqualTo(-1);
    }
  }

  @Kernel(localSize = 37)
  static void reversed(Grid g, int[] values) {
    byte[] bytes = g.sharedBytes(37);
    char[] chars = g.sharedChars(g.localSizeX());
    short[] shorts = g.sharedShorts(37);
    int own = g.localX();
    bytes[own] = (byte) values[g.x()];
    chars[own] = (char) values[g.x()];
    shorts[own] = (short) (values[g.x()] >> 8);
    g.barrier();
    values[g.x()] = bytes[36 - own] + 3 * chars[36 - own] + 5 * shorts[36 - own];
  }

  @Test
  void neighboursInSharedMemoryDoNotDisturbEachOther() {
    Oracle.check(
        Call.of(ElementStorageTest::reversed, Grid.groups(2), new Random(3).ints(74).toArray()));
  }

  static void chosen(int[] global, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int[] current = new int[20];
      int[] next = new int[200];
      byte[] small = new byte[20];
      for (int k = 0; k < i; k++) {
        next[k % 20] = current[(k + 19) % 20] + 100 * k;
        small[k % 20] += (byte) next[k % 20];
        int[] swapped = current;
        current = next;
        next = swapped;
      }
      int[] either = i % 3 == 0 ? global : current;
      out[i] = either[i % 20] + either.length + small[(i + 19) % 20];
    }
  }

  @Test
  void localArraysCanBeSwappedAndChosen() {
    Oracle.check(
        Call.of(ElementStorageTest::chosen, new Random(1).ints(33).toArray(), new int[50]));
  }

  static void tally(
      long[] values, @Reduce long[] sums, @Reduce long[] bits, @Reduce short[] counts) {
    for (@Parallel int i = 0; i < values.length; i++) {
      int bin = (int) values[i] & 3;
      sums[bin] += values[i];
      bits[bin] ^= values[i];
      counts[bin] += (short) 1001;
    }
  }

  @Test
  void sumsOfLongsAndShortsNeedNoOptionalAtomics() {
    Oracle.check(
        Call.of(
            ElementStorageTest::tally,
            new Random(2).longs(500).toArray(),
            new long[4],
            new long[4],
            new short[5]));
  }

  static void zeros(float[] x, float[] out) {
    for (@Parallel int i = 0; i < x.length; i++) {
      float sum = 0;
      sum += x[i];
      out[4 * i] = sum;
      out[4 * i + 1] = x[i] * 0f;
      out[4 * i + 2] = 0f - x[i];
      float series = 1;
      for (int k = 0; k < 20; k++) {
        series += k * x[i];
      }
      out[4 * i + 3] = i % 2 == 0 ? 0f / x[i] : series;
    }
  }

  @Test
  void arithmeticWithAConstantZeroIsNotFoldedAway() {
    float[] x = {0f, -0f, -1f, Float.NaN, Float.POSITIVE_INFINITY, Float.POSITIVE_INFINITY};
    Oracle.check(Call.of(ElementStorageTest::zeros, x, new float[4 * x.length]));
  }
}
