package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Integer arithmetic and the JDK's integer methods on the device, against the JVM. */
@SuppressWarnings({"IntLongMath", "NarrowCalculation"}) // The overflows are the point.
class IntegersTest {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    2,
    -7,
    -8,
    31,
    32,
    33,
    63,
    64,
    127,
    128,
    65535,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    0xffff_ffffL,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  /** Room for the results of one pair of operands. */
  private static final int ROW = 32;

  interface Operations extends Serializable {
    void compute(long x, long y, long[] out, int at);
  }

  @Test
  void intOperatorsWrapAndMaskAsJavaDoes() {
    check(
        (x, y, out, at) -> {
          int a = (int) x;
          int b = (int) y;
          out[at++] = a + 1 > a ? 1 : 0;
          out[at++] = a * 2;
          out[at++] = a * 2L;
          out[at++] = -a;
          out[at++] = b == 0 ? 0 : a / b;
          out[at++] = b == 0 ? 0 : a % b;
          out[at++] = a / -1;
          out[at++] = a % -1;
          out[at++] = a / 2;
          out[at++] = a % 2;
          out[at++] = a / -7;
          out[at++] = a % 1000;
          out[at++] = a / Integer.MIN_VALUE;
          out[at++] = a << b;
          out[at++] = a >> b;
          out[at++] = a >>> b;
          out[at++] = (byte) (a + 1);
          out[at++] = (char) (a - 1);
          out[at++] = (short) ((short) a >>> 4);
          out[at++] = Math.abs(a);
          out[at++] = Math.min(a, b);
          out[at] = Math.max(a, b);
        });
  }

  @Test
  void longOperatorsWrapAndMaskAsJavaDoes() {
    check(
        (x, y, out, at) -> {
          out[at++] = x * y;
          out[at++] = y == 0 ? 0 : x / y;
          out[at++] = y == 0 ? 0 : x % y;
          out[at++] = x / -1;
          out[at++] = x / 8;
          out[at++] = x % -1000003;
          out[at++] = x / Long.MIN_VALUE;
          out[at++] = x << y;
          out[at++] = x >> y;
          out[at++] = x >>> y;
          out[at++] = Math.abs(x);
          out[at++] = Math.min(x, y);
          out[at++] = Math.max(x, y);
          out[at++] = Math.multiplyHigh(x, y);
          out[at] = Math.multiplyFull((int) x, (int) y);
        });
  }

  @Test
  void widenedNumbersCompareWithConstants() {
    byte[] bytes = {-127, 5, 0};
    short[] shorts = {-127, 5, 0};
    char[] chars = {65535, 5, 0};
    int[] ints = {-127, 5, 0};
    int[] out = new int[5 * ints.length];
    Oracle.check(
        Call.forEach(
            ints.length,
            i -> {
              out[5 * i] =
                  comparisons(bytes[i]) + (bytes[i] < 0 ? 64 : 0) + (bytes[i] > 3 ? 128 : 0);
              out[5 * i + 1] =
                  comparisons(shorts[i]) + (shorts[i] < 0 ? 64 : 0) + (shorts[i] > -3 ? 128 : 0);
              out[5 * i + 2] = comparisons(chars[i]) + (chars[i] > 40000 ? 64 : 0);
              out[5 * i + 3] = comparisons(ints[i]);
              out[5 * i + 4] = comparisons(Integer.toUnsignedLong(ints[i]));
            }));
  }

  private static int comparisons(long x) {
    return (x < 0 ? 1 : 0)
        + (x >= 5 ? 2 : 0)
        + (x > -3 ? 4 : 0)
        + (x == -127 ? 8 : 0)
        + (x < 1L << 31 ? 16 : 0)
        + (Long.compareUnsigned(x, 7) < 0 ? 32 : 0);
  }

  /** NVIDIA's compiler fails on this pair, unless the comparisons are disguised. */
  @Test
  void threeWayComparisonsCompileBesideADivision() {
    check(
        (x, y, out, at) -> {
          int a = (int) x;
          int b = (int) y;
          out[at++] = x / (y | 1);
          out[at++] = Long.compare(x, y);
          out[at++] = a < b ? -1 : a > b ? 1 : 0;
          out[at++] = a == b ? 0 : a <= b ? -1 : 1;
          out[at++] = (a > 3 * b ? 1 : 0) - (a < 3 * b ? 1 : 0);
          out[at++] = Integer.compare(a, 0);
          out[at++] = b < 5 ? -1 : b < 6 ? 0 : 1;
          out[at++] = Integer.compareUnsigned(a, 9);
          out[at++] = Integer.signum(a + b);
          out[at++] = Long.signum(x);
          out[at++] = Math.max(-1, Math.min(1, a - b));
          out[at++] = y > 0 ? 1 : y >> 63;
          out[at] = (a ^ b) >> 31 | ((a ^ b) != 0 ? 1 : 0);
        });
  }

  @Test
  void bitMethodsGiveTheJdksAnswers() {
    check(
        (x, y, out, at) -> {
          int a = (int) x;
          out[at++] = Integer.bitCount(a);
          out[at++] = Integer.numberOfLeadingZeros(a);
          out[at++] = Integer.numberOfTrailingZeros(a);
          out[at++] = Integer.reverse(a);
          out[at++] = Integer.reverseBytes(a);
          out[at++] = Integer.highestOneBit(a);
          out[at++] = Integer.lowestOneBit(a);
          out[at++] = Integer.rotateLeft(a, (int) y);
          out[at++] = Integer.signum(a);
          out[at++] = Long.bitCount(x);
          out[at++] = Long.numberOfLeadingZeros(x);
          out[at++] = Long.numberOfTrailingZeros(x);
          out[at++] = Long.reverse(x);
          out[at++] = Long.reverseBytes(x);
          out[at++] = Long.highestOneBit(x);
          out[at++] = Long.rotateRight(x, (int) y);
          out[at++] = Long.signum(x);
          out[at++] = Long.hashCode(x);
          out[at++] = Short.reverseBytes((short) a);
          out[at++] = Character.reverseBytes((char) a);
          out[at++] = Boolean.compare(x > 0, y > 0);
          out[at] = Boolean.hashCode(Boolean.logicalXor(x > 0, y > 0));
        });
  }

  @Test
  void unsignedAndFloorMethodsGiveTheJdksAnswers() {
    check(
        (x, y, out, at) -> {
          int a = (int) x;
          int b = (int) y;
          out[at++] = Integer.compare(a, b);
          out[at++] = Integer.compareUnsigned(a, b);
          out[at++] = Long.compareUnsigned(x, y);
          out[at++] = Integer.toUnsignedLong(a);
          out[at++] = Byte.toUnsignedInt((byte) a);
          out[at++] = Short.toUnsignedLong((short) a);
          out[at++] = Byte.compareUnsigned((byte) a, (byte) b);
          if (b != 0) {
            out[at++] = Integer.divideUnsigned(a, b);
            out[at++] = Integer.remainderUnsigned(a, b);
            out[at++] = Long.divideUnsigned(x, y);
            out[at++] = Long.remainderUnsigned(x, y);
            out[at++] = Math.floorDiv(a, b);
            out[at++] = Math.floorMod(a, b);
            out[at++] = Math.floorDiv(x, y);
            out[at] = StrictMath.floorMod(x, b);
          }
        });
  }

  @Test
  void exactMethodsReturnWhatFits() {
    check(
        (x, y, out, at) -> {
          out[at++] = Math.addExact((short) x, (short) y);
          out[at++] = Math.subtractExact(x / 2, y / 2);
          out[at++] = Math.multiplyExact((long) (int) x, (long) (int) y);
          out[at++] = Math.toIntExact(x >> 32);
          out[at] = Math.negateExact(x | 1);
        });
  }

  @Test
  void divisionByZeroAndOverflowThrow() {
    long[] x = {0, Integer.MAX_VALUE, Long.MIN_VALUE};
    long[] out = new long[1];
    assertThat(Oracle.checkThrows(Call.forEach(1, i -> out[i] = 1L / x[0])))
        .isInstanceOf(ArithmeticException.class);
    Oracle.checkThrows(Call.forEach(1, i -> out[i] = Integer.remainderUnsigned(1, (int) x[0])));
    Oracle.checkThrows(Call.forEach(1, i -> out[i] = Math.floorMod(1, (int) x[0])));
    Oracle.checkThrows(Call.forEach(1, i -> out[i] = Math.addExact((int) x[1], 1)));
    Oracle.checkThrows(Call.forEach(1, i -> out[i] = Math.multiplyExact(x[2], -1L)));
    Oracle.checkThrows(Call.forEach(1, i -> out[i] = Math.absExact(x[2])));
  }

  private static void check(Operations operations) {
    SplittableRandom random = new SplittableRandom(1);
    int pairs = EDGES.length * EDGES.length;
    long[] x = new long[pairs + 500];
    long[] y = new long[x.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = i < pairs ? EDGES[i / EDGES.length] : random.nextLong() >> random.nextInt(64);
      y[i] = i < pairs ? EDGES[i % EDGES.length] : random.nextLong() >> random.nextInt(64);
    }
    long[] out = new long[ROW * x.length];
    Oracle.check(Call.forEach(x.length, i -> operations.compute(x[i], y[i], out, ROW * i)));
  }
}
