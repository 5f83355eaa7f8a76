package dev.merapi;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Divisions that become multiplications or shifts, because the divisor is known early. */
class DivisionTest {
  private static final long[] NUMBERS = numbers();

  /** Powers of two and their neighbours, of both signs, and some numbers of every length. */
  private static long[] numbers() {
    SplittableRandom random = new SplittableRandom(7);
    return LongStream.range(0, Long.SIZE)
        .flatMap(bit -> LongStream.of((1L << bit) - 1, 1L << bit, random.nextLong() >>> bit))
        .flatMap(number -> LongStream.of(number, -number, number + 1))
        .toArray();
  }

  @Kernel
  static void byArgument(long[] in, long[] out, long divisor) {
    for (@Parallel int i = 0; i < in.length; i++) {
      long wide = in[i];
      int narrow = (int) wide;
      int odd = (int) divisor | 1;
      out[8 * i] = wide / divisor;
      out[8 * i + 1] = wide % divisor;
      out[8 * i + 2] = Long.divideUnsigned(wide, divisor);
      out[8 * i + 3] = Long.remainderUnsigned(wide, divisor);
      out[8 * i + 4] = narrow / odd;
      out[8 * i + 5] = Integer.divideUnsigned(narrow, odd);
      out[8 * i + 6] = Integer.remainderUnsigned(narrow, odd);
      out[8 * i + 7] = Math.floorMod(wide, divisor);
    }
  }

  @Test
  void byAnyArgument() {
    long[] out = new long[8 * NUMBERS.length];
    for (long divisor : NUMBERS) {
      if (divisor != 0) {
        Oracle.check(Call.of(DivisionTest::byArgument, NUMBERS, out, divisor));
      }
    }
    Oracle.checkThrows(Call.of(DivisionTest::byArgument, NUMBERS, out, 0L));
  }

  @Kernel
  static void byConstants(long[] in, long[] out) {
    for (@Parallel int i = 0; i < in.length; i++) {
      long n = in[i];
      int at = 12 * i;
      out[at++] = n / 2;
      out[at++] = n % 1024;
      out[at++] = n / -8;
      out[at++] = n / 7;
      out[at++] = n % 1_000_000_007;
      out[at++] = n / Long.MIN_VALUE;
      out[at++] = n % Long.MAX_VALUE;
      out[at++] = n / -1;
      out[at++] = Long.divideUnsigned(n, Long.MIN_VALUE);
      out[at++] = Long.remainderUnsigned(n, -3);
      out[at++] = Long.divideUnsigned(n, 10);
      out[at] =
          (n % 4 == 0 ? 1L : 0L)
              + (n % Long.MIN_VALUE != 0 ? 2 : 0)
              + ((int) n % 2 != 0 ? 4 : 0)
              + (n % 2 == 1 ? 8 : 0);
    }
  }

  @Test
  void byAnyConstant() {
    Oracle.check(Call.of(DivisionTest::byConstants, NUMBERS, new long[12 * NUMBERS.length]));
  }
}
