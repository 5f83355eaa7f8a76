package dev.merapi;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparisons with the elements of {@code @Reduce} arrays, where their order decides the bits. */
class ArrayExtremesTest {
  private static final float[] SPECIALS = {0f, -0f, Float.NaN, -1, 1};

  static int highest(float[] x, int[] keys, @Reduce float[] best, @Reduce int[] counts) {
    @Reduce int total = 3;
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] > best[keys[i]]) {
        best[keys[i]] = x[i];
      }
      counts[keys[i]]++;
      total += keys[i];
    }
    return total;
  }

  static void negated(float[] x, int[] keys, @Reduce float[] best) {
    for (@Parallel int i = 0; i < x.length; i++) {
      best[keys[i]] = best[keys[i]] < x[i] ? best[keys[i]] : x[i];
    }
  }

  static void nearest(float[] x, int[] keys, @Reduce float[] best) {
    for (@Parallel int i = 0; i < x.length; i++) {
      float distance = Math.abs(x[i]);
      if (distance < best[keys[i]]) {
        best[keys[i]] = distance;
      }
    }
  }

  /**
   * A small array is updated and then perhaps restored. A large one has the data searched first.
   */
  @ParameterizedTest
  @ValueSource(ints = {3, 5000})
  void eachSpellingGivesTheBitsOfTheJvm(int length) {
    Random random = new Random(length);
    for (int round = 0; round < 40; round++) {
      float[] x = specials(random, round % 8);
      int[] keys = random.ints(x.length, 0, 3).toArray();
      float[] best = specials(random, length);
      Oracle.check(Call.of(ArrayExtremesTest::highest, x, keys, best.clone(), new int[3]));
      Oracle.check(Call.of(ArrayExtremesTest::negated, x, keys, best.clone()));
      Oracle.check(Call.of(ArrayExtremesTest::nearest, x, keys, best.clone()));
    }
  }

  @Test
  void aNullArrayFaultsOnlyIfItIsUsed() {
    Oracle.check(Call.of(ArrayExtremesTest::negated, new float[0], new int[0], null));
    Oracle.checkThrows(Call.of(ArrayExtremesTest::negated, new float[1], new int[1], null));
  }

  private static float[] specials(Random random, int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = SPECIALS[random.nextInt(SPECIALS.length)];
    }
    return values;
  }
}
