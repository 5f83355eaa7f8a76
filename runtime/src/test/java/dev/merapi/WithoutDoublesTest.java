package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.hardware.Feature;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doubles, and reductions into 64-bit elements, on a device like Apple's. */
class WithoutDoublesTest {
  private static final double[] EDGES = {
    0,
    -0.0,
    Double.MIN_VALUE,
    -Double.MIN_NORMAL,
    1e-160,
    1e-40,
    -2.5,
    1,
    0x1p31,
    -0x1p63,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  private static SeparateDevice apple;

  private final SplittableRandom random = new SplittableRandom(1);

  @BeforeAll
  static void open() {
    apple = SeparateDevice.with("merapi.without", RestrictedTargetsTest.LIKE_APPLE);
  }

  @AfterAll
  static void close() {
    apple.close();
  }

  static void operations(double[] x, double[][] out, long[] whole) {
    for (@Parallel int i = 0; i < out.length; i++) {
      double a = x[i / x.length];
      double b = x[i % x.length];
      double[] row = out[i];
      row[0] = a + b;
      row[1] = a - b;
      row[2] = a * b;
      row[3] = a / b;
      row[4] = Math.sqrt(a);
      row[5] = Math.fma(a, b, -row[2]);
      row[6] = Math.max(a, b);
      row[7] = Math.rint(a);
      row[8] = (float) a;
      row[9] = (long) a ^ (int) b;
      row[10] = a % b;
      row[11] = -i;
      whole[i] = (a < b ? 1L : 0L) + (a == b ? 2 : 0) + (a >= b ? 4 : 0);
    }
  }

  @Test
  void operationsGiveTheJvmsBits() {
    DoubleStream any = random.longs(20).mapToDouble(Double::longBitsToDouble);
    DoubleStream others = DoubleStream.concat(any, random.doubles(30, -100, 100));
    double[] x = DoubleStream.concat(DoubleStream.of(EDGES), others).toArray();
    int pairs = x.length * x.length;
    apple.check(Call.of(WithoutDoublesTest::operations, x, new double[pairs][12], new long[pairs]));
  }

  @Test
  void functionsKeepTheirBoundsAmongSubnormals() {
    double[] x = {1e-160, 0.3, 7};
    double[] logs = new double[x.length];
    apple.device().run(Call.forEach(x.length, i -> logs[i] = Math.log(x[i] * x[i])));
    for (int i = 0; i < x.length; i++) {
      double exact = StrictMath.log(x[i] * x[i]);
      assertThat(logs[i]).isBetween(Math.nextDown(exact), Math.nextUp(exact));
    }
  }

  @Test
  void messagesShowDoubles() {
    double[] x = {1, 2.5};
    Call<?> call =
        Call.forEach(
            x.length,
            i -> {
              if (x[i] > 2) {
                throw new IllegalArgumentException("too large: " + x[i] / 3);
              }
            });
    assertThatThrownBy(() -> apple.device().run(call)).hasMessage("too large: " + 2.5 / 3);
  }

  static long binned(int[] keys, @Reduce double[] sums, @Reduce long[] most, @Reduce int[] counts) {
    @Reduce long total = 0;
    for (@Parallel int i = 0; i < keys.length; i++) {
      sums[keys[i]] += i * 0.25;
      most[keys[i] & 3] = Math.max(most[keys[i] & 3], (long) keys[i] * i << 20);
      counts[keys[i] & 7]++;
      total += keys[i];
    }
    return total;
  }

  /** The largest array leaves no room for copies. */
  @ParameterizedTest
  @ValueSource(ints = {1, 700, 100_000})
  void arraysReduceWithoutWideAtomics(int bins) {
    for (int count : new int[] {0, 1, 2501}) {
      int[] keys = random.ints(count, 0, bins).toArray();
      double[] sums = random.ints(bins, -9, 9).asDoubleStream().toArray();
      apple.check(Call.of(WithoutDoublesTest::binned, keys, sums, new long[4], new int[8]));
    }
  }

  @Test
  void anIndexOutsideAReducedArrayThrows() {
    Call<?> call =
        Call.of(
            WithoutDoublesTest::binned, new int[] {0, 5}, new double[5], new long[4], new int[8]);
    assertThatThrownBy(() -> apple.device().run(call))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 5 out of bounds for length 5");
  }

  static void tabled(int[] keys, @Reduce double[][] sums, @Reduce double[] summary) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      for (int j = 0; j < sums[keys[i]].length; j++) {
        sums[keys[i]][j] += i + j;
      }
      summary[0] += keys[i];
      summary[1] = Math.min(summary[1], keys[i] - i);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsMayBeRaggedNullOrShared(boolean shared) {
    double[] first = {1, 2, 3};
    double[][] sums = {first, new double[7], shared ? first : new double[2], new double[0], null};
    int[] keys = random.ints(shared ? 500 : 40_000, 0, 4).toArray();
    apple.check(Call.of(WithoutDoublesTest::tabled, keys, sums, new double[] {0.5, 0, -0.0}));
  }

  static void cubed(int[] keys, @Reduce long[][][] products) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      products[keys[i] & 1][keys[i] >> 1 & 1][keys[i] >> 2 & 1] *= 2L * i + 3;
    }
  }

  @Test
  void threeDimensionsReduceInOrder() {
    long[][][] products = {{{1, 3}, {5, 7}}, {{9, 11}, {13, 15}}};
    apple.check(Call.of(WithoutDoublesTest::cubed, random.ints(100).toArray(), products));
  }

  @Test
  void atomicsOnDoublesNeedOnlyThoseOnLongs() {
    double[] cells = {0.5, -1};
    Call<?> call =
        Call.forEach(
            300,
            i -> {
              Atomic.add(cells, 0, i);
              Atomic.max(cells, 1, i * 0.5);
            });
    assertThatThrownBy(() -> apple.device().run(call))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll("shaderBufferInt64Atomics", "WithoutDoublesTest.java");
    try (SeparateDevice intel = SeparateDevice.with("merapi.without", "shaderFloat64")) {
      assumeTrue(intel.engine().target().has(Feature.BUFFER_INT64_ATOMICS), "needs wide atomics");
      intel.check(call);
    }
  }
}
